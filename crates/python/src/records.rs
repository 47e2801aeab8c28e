//! Records as dicts. Unlike `pythonize`, it makes each key and name once.

use std::cell::RefCell;
use std::rc::Rc;

use kennel_dog::ir::SymbolMap;
use kennel_dog::serde_json::Value;
use kennel_dog::{Record, RecordValue, Symbol};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

/// The records of one type that have the same keys. Copying a dict is quicker than growing one.
struct Shape {
    /// A bit for each key of the type that is there.
    present: u64,
    dict: Py<PyDict>,
    /// Those of the type, there or not.
    keys: Vec<Py<PyString>>,
    /// By key, the values that `dict` has already: those of the first record.
    known: Vec<Option<RecordValue<'static>>>,
}

thread_local! {
    static NAMES: RefCell<SymbolMap<Py<PyString>>> = RefCell::default();
    /// By type.
    static SHAPES: RefCell<Vec<Vec<Rc<Shape>>>> =
        RefCell::new(vec![Vec::new(); Record::TYPES.len()]);
}

pub(crate) fn to_list<'py>(py: Python<'py>, records: &[Record]) -> PyResult<Bound<'py, PyList>> {
    // Most calls give one record or none, and a list that grows allocates for four.
    if let [record] = records {
        return PyList::new(py, [to_dict(py, record)?]);
    }
    let list = PyList::empty(py);
    records.iter().try_for_each(|record| list.append(to_dict(py, record)?))?;
    Ok(list)
}

fn to_dict<'py>(py: Python<'py>, record: &Record) -> PyResult<Bound<'py, PyDict>> {
    let shape = shape_of(py, record)?;
    let (dict, mut keys) = (shape.dict.bind(py).copy()?, shape.keys.iter().zip(&shape.known));
    let mut result = dict.set_item(pyo3::intern!(py, "tick"), record.tick.0);
    record.values(|value| {
        if let (Some((key, known)), Some(value), Ok(())) = (keys.next(), value, &result)
            && *known != Some(value)
        {
            result = to_object(py, value).and_then(|object| dict.set_item(key, object));
        }
    });
    result.map(|()| dict)
}

fn shape_of(py: Python<'_>, record: &Record) -> PyResult<Rc<Shape>> {
    let (index, mut present) = (record.type_index(), 0_u64);
    record.values(|value| present = present << 1 | u64::from(value.is_some()));
    let known = SHAPES
        .with_borrow(|shapes| shapes[index].iter().find(|shape| shape.present == present).cloned());
    if let Some(shape) = known {
        return Ok(shape);
    }
    let ((word, keys), dict, mut entries) = (Record::TYPES[index], PyDict::new(py), Vec::new());
    record.entries(|key, _| entries.push(key));
    entries.iter().try_for_each(|key| dict.set_item(PyString::intern(py, key), py.None()))?;
    dict.set_item("type", PyString::intern(py, word))?;
    let keys = Vec::from_iter(keys.iter().map(|key| PyString::intern(py, key).unbind()));
    let mut known = Vec::new();
    record.values(|value| known.push(value.and_then(immutable)));
    for (key, value) in keys.iter().zip(&known) {
        value.iter().try_for_each(|&value| dict.set_item(key, to_object(py, value)?))?;
    }
    let shape = Rc::new(Shape { present, dict: dict.unbind(), keys, known });
    SHAPES.with_borrow_mut(|shapes| shapes[index].push(shape.clone()));
    Ok(shape)
}

/// The value, if its object can be shared among dicts.
fn immutable(value: RecordValue<'_>) -> Option<RecordValue<'static>> {
    match value {
        RecordValue::Count(count) => Some(RecordValue::Count(count)),
        RecordValue::Weight(weight) => Some(RecordValue::Weight(weight)),
        RecordValue::Name(name) => Some(RecordValue::Name(name)),
        _ => None,
    }
}

fn to_object<'py>(py: Python<'py>, value: RecordValue<'_>) -> PyResult<Bound<'py, PyAny>> {
    let number = |number: f64| match RecordValue::whole(number) {
        Some(whole) => whole.into_bound_py_any(py),
        None => number.into_bound_py_any(py),
    };
    match value {
        RecordValue::Null => Ok(py.None().into_bound(py)),
        RecordValue::Flag(flag) => flag.into_bound_py_any(py),
        RecordValue::Count(count) => count.into_bound_py_any(py),
        RecordValue::Weight(weight) => number(weight.percent()),
        RecordValue::Word(word) => word.into_bound_py_any(py),
        RecordValue::Name(name) => Ok(string(py, name).into_any()),
        RecordValue::Json(Value::Array(items)) if items.is_empty() => {
            Ok(PyList::empty(py).into_any())
        }
        RecordValue::Json(json) => py.import("json")?.call_method1("loads", (json.to_string(),)),
        RecordValue::Numbers(fields) => {
            let dict = PyDict::new(py);
            for field in fields {
                dict.set_item(string(py, field.name), number(field.value)?)?;
            }
            Ok(dict.into_any())
        }
    }
}

fn string(py: Python<'_>, name: Symbol) -> Bound<'_, PyString> {
    NAMES.with_borrow_mut(|names| {
        let first = || PyString::intern(py, name.name()).unbind();
        names.get_or_insert_with(name, first).bind(py).clone()
    })
}
