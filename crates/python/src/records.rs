//! Records as dicts.

use std::cell::RefCell;

use kennel_dog::{Record, RecordValue};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

/// How many records are converted before other threads get a turn.
const RECORDS_A_TURN: usize = 10_000;

thread_local! {
    /// Each key and name as a Python string, by its address: such text is never freed or moved.
    static STRINGS: RefCell<foldhash::HashMap<*const str, Py<PyString>>> = RefCell::default();
}

pub(crate) fn to_list<'py>(py: Python<'py>, records: &[Record]) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for (done, record) in records.iter().enumerate() {
        if done % RECORDS_A_TURN == RECORDS_A_TURN - 1 {
            py.detach(|| {});
        }
        let (dict, mut result) = (PyDict::new(py), Ok(()));
        record.entries(|key, value| {
            if result.is_ok() {
                result = to_object(py, value).and_then(|it| dict.set_item(string(py, key), it));
            }
        });
        result.and_then(|()| list.append(dict))?;
    }
    Ok(list)
}

fn to_object<'py>(py: Python<'py>, value: RecordValue<'_>) -> PyResult<Bound<'py, PyAny>> {
    let number = |number: f64| match RecordValue::whole(number) {
        Some(whole) => whole.into_bound_py_any(py),
        None => number.into_bound_py_any(py),
    };
    match value {
        RecordValue::Flag(flag) => flag.into_bound_py_any(py),
        RecordValue::Count(count) => count.into_bound_py_any(py),
        RecordValue::Weight(weight) => number(weight.percent()),
        RecordValue::Word(word) => Ok(string(py, word).into_any()),
        RecordValue::Name(name) => Ok(string(py, name.name()).into_any()),
        RecordValue::Numbers(fields) => {
            let dict = PyDict::new(py);
            for field in fields {
                dict.set_item(string(py, field.name.name()), number(field.value)?)?;
            }
            Ok(dict.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

fn string<'py>(py: Python<'py>, text: &'static str) -> Bound<'py, PyString> {
    STRINGS.with_borrow_mut(|strings| {
        strings.entry(text).or_insert_with(|| PyString::intern(py, text).unbind()).bind(py).clone()
    })
}
