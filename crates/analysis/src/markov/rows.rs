use std::ops::AddAssign;

/// A sparse matrix that is built, and read, a row at a time.
#[derive(Clone, Debug)]
pub(crate) struct Rows<T> {
    /// Where each row begins in `entries`, and where the open one does.
    pub(super) starts: Vec<usize>,
    entries: Vec<(usize, T)>,
}

impl<T: Copy + AddAssign> Rows<T> {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }

    /// How many rows are finished.
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Columns and values, by rising column.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[(usize, T)] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[(usize, T)]> {
        (0..self.len()).map(|row| self.row(row))
    }

    /// Adds to a cell of the open row.
    #[inline]
    pub(crate) fn add(&mut self, column: usize, value: T) {
        self.entries.push((column, value));
    }

    pub(crate) fn finish_row(&mut self) {
        let start = self.starts[self.len()];
        self.entries[start..].sort_by_key(|&(column, _)| column);
        let mut end = start;
        for place in start..self.entries.len() {
            let (column, value) = self.entries[place];
            if end > start && self.entries[end - 1].0 == column {
                self.entries[end - 1].1 += value;
            } else {
                self.entries[end] = (column, value);
                end += 1;
            }
        }
        self.entries.truncate(end);
        self.starts.push(end);
    }

    /// Finishes a row of these entries.
    pub(crate) fn push_row(&mut self, entries: impl IntoIterator<Item = (usize, T)>) {
        self.entries.extend(entries);
        self.finish_row();
    }

    /// The same cells with other values, given their row, their column and their value.
    pub(crate) fn map<U>(&self, convert: impl Fn(usize, usize, T) -> U) -> Rows<U> {
        let mut entries = Vec::with_capacity(self.entries.len());
        for (row, cells) in self.iter().enumerate() {
            entries.extend(cells.iter().map(|&(column, it)| (column, convert(row, column, it))));
        }
        Rows { starts: self.starts.clone(), entries }
    }

    /// The transpose of a square matrix, with its rows and columns put in `order`.
    pub(crate) fn transposed(&self, order: &[usize]) -> Self {
        let places = places(order);
        let mut starts = vec![0; self.len() + 1];
        self.entries.iter().for_each(|&(column, _)| starts[places[column] + 1] += 1);
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let (mut ends, mut entries) = (starts.clone(), self.entries.clone());
        for (place, &row) in order.iter().enumerate() {
            for &(column, value) in self.row(row) {
                let end = &mut ends[places[column]];
                entries[*end] = (place, value);
                *end += 1;
            }
        }
        Rows { starts, entries }
    }
}

/// Where each row stands in `order`.
pub(super) fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &row)| places[row] = place);
    places
}
