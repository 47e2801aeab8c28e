use std::num::NonZeroU32;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{cmp, convert, fmt, str};

/// An interned name: four bytes that copy and compare like an integer, and print like a string.
///
/// There is one pool for the process, so a step explains itself with no table at hand. Names are
/// never freed, which is why every reader limits how many distinct ones an input may hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(NonZeroU32);

struct Pool {
    symbols: Mutex<foldhash::HashMap<&'static str, Symbol>>,
    /// Append-only, so that printing a name takes no lock.
    texts: boxcar::Vec<&'static str>,
}

/// The language's own words come first, so that their symbols are constants.
static POOL: LazyLock<Pool> = LazyLock::new(|| {
    let names = || crate::event_name::CONSTANT_NAMES.into_iter();
    let symbols = names().enumerate().map(|(index, name)| (name, Symbol::at(index))).collect();
    Pool { symbols: Mutex::new(symbols), texts: names().collect() }
});

impl Symbol {
    /// Interns `text`, exactly as it is written.
    pub fn new(text: &str) -> Self {
        let mut symbols = POOL.symbols.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&symbol) = symbols.get(text) {
            return symbol;
        }
        let text: &'static str = String::leak(text.to_owned());
        let symbol = Self::at(POOL.texts.push(text));
        symbols.insert(text, symbol);
        symbol
    }

    /// Interns `text` in lower case.
    pub fn lowercase(text: &str) -> Self {
        Self::new(&text.to_lowercase())
    }

    /// The symbol of `text`, if it has been interned. A name that has not is in no table, so a host
    /// can turn away any number of strange names without keeping them.
    pub fn lookup(text: &str) -> Option<Self> {
        POOL.symbols.lock().unwrap_or_else(PoisonError::into_inner).get(text).copied()
    }

    /// How many names the process has interned. A host that reads text without end, as an editor
    /// does, can check it in a worker, and start a fresh worker when this has grown large.
    pub fn interned() -> usize {
        POOL.texts.count()
    }

    pub(crate) const fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// The text.
    #[inline]
    pub fn name(self) -> &'static str {
        POOL.texts[self.index()]
    }

    /// Its place in the pool, which differs from run to run and grows with the whole process. For a
    /// side table, use a [`SymbolMap`](crate::SymbolMap).
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Alphabetical, because the order of interning depends on threads.
impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl str::FromStr for Symbol {
    type Err = convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self::new(text))
    }
}

format_as_name!(Display for Symbol);
serde_as_text!(Symbol);
