//! `kennel_dog._native`. The classes of `kennel_dog` are what users see; this only converts values.
#![cfg(feature = "module")]

mod records;

use std::path::PathBuf;

use kennel_dog::{Disk, Record};
use kennel_session::bindings::{DogOptions, DogSource, HostedDog, Refusal, Time};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

type Steps<'py> = PyResult<Bound<'py, PyList>>;

/// The `KennelError` that says this.
fn raised(refusal: Refusal) -> PyErr {
    let make = |py: Python<'_>| -> PyResult<PyErr> {
        let module = py.import("kennel_dog._error")?;
        Ok(PyErr::from_value(module.call_method1("from_json", (refusal.to_json(),))?))
    };
    Python::attach(make).unwrap_or_else(|error| error)
}

fn steps<'py>(
    py: Python<'py>,
    call: impl FnOnce(&mut Vec<Record>) -> Result<(), Refusal>,
) -> Steps<'py> {
    let mut records = Vec::new();
    call(&mut records).map_err(raised)?;
    records::to_list(py, &records)
}

/// A pack or a bare file.
#[pyclass(frozen, module = "kennel_dog._native")]
struct Source(DogSource);

#[pymethods]
impl Source {
    #[new]
    fn unpickle(text: &str) -> PyResult<Self> {
        DogSource::unpickle(text).map(Self).map_err(raised)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.0.pickle().map_err(raised)?,))
    }

    #[staticmethod]
    fn builtin() -> Self {
        Self(DogSource::builtin())
    }

    #[staticmethod]
    fn open_pack(folder: PathBuf, lenient: bool) -> PyResult<Self> {
        DogSource::open_pack(&Disk, &folder, lenient).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn pack_of(name: &str, files: Vec<(String, Vec<u8>)>, lenient: bool) -> PyResult<Self> {
        DogSource::pack_of(name, files, lenient).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn open_file(path: PathBuf, lenient: bool) -> PyResult<Self> {
        DogSource::open_file(&Disk, &path, lenient).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn file_of(name: &str, bytes: &[u8], lenient: bool) -> PyResult<Self> {
        DogSource::file_of(name, bytes, lenient).map(Self).map_err(raised)
    }

    fn describe(&self) -> PyResult<String> {
        self.0.describe().map_err(raised)
    }
}

/// A dog.
#[pyclass(module = "kennel_dog._native")]
struct Dog(HostedDog);

#[pymethods]
impl Dog {
    #[new]
    fn unpickle(source: &Source, text: &str) -> PyResult<Self> {
        HostedDog::unpickle(source.0.clone(), text).map(Self).map_err(raised)
    }

    fn __getnewargs__(&self) -> PyResult<(Source, String)> {
        Ok((Source(self.0.source()), self.0.pickle().map_err(raised)?))
    }

    #[staticmethod]
    fn fresh(source: &Source, options: &str) -> PyResult<Self> {
        let dog = DogOptions::parse(options).and_then(|it| HostedDog::new(source.0.clone(), it));
        dog.map(Self).map_err(raised)
    }

    #[staticmethod]
    fn load(text: &str, pack: Option<&Source>, options: &str) -> PyResult<Self> {
        let load = |options| HostedDog::load(&Disk, text, pack.map(|it| it.0.clone()), options);
        DogOptions::parse(options).and_then(load).map(Self).map_err(raised)
    }

    fn advance<'py>(&mut self, time: &Bound<'py, PyAny>) -> Steps<'py> {
        let given = match time.cast::<PyString>() {
            Ok(text) => Time::Text(text.to_str()?),
            Err(_) => Time::Ticks(time.extract()?),
        };
        steps(time.py(), |records| self.0.advance(given, records))
    }

    fn send<'py>(&mut self, event: &str, fields: &Bound<'py, PyDict>) -> Steps<'py> {
        // The library words the refusal of what is no number.
        let field = |(key, value): (Bound<'py, PyAny>, Bound<'py, PyAny>)| {
            Ok((key.extract()?, value.extract().unwrap_or(f64::NAN)))
        };
        let numbers = fields.iter().map(field).collect::<PyResult<Vec<_>>>()?;
        steps(fields.py(), |records| self.0.send(event, &numbers, records))
    }

    fn finish<'py>(&mut self, py: Python<'py>) -> Steps<'py> {
        steps(py, |records| {
            self.0.finish(records);
            Ok(())
        })
    }

    fn set<'py>(&mut self, py: Python<'py>, key: &str, value: &str) -> Steps<'py> {
        steps(py, |records| self.0.set(key, value, records))
    }

    fn replay<'py>(
        &mut self,
        py: Python<'py>,
        logs: Vec<PathBuf>,
        until: Option<&str>,
        flags: Vec<(String, String)>,
    ) -> PyResult<(Bound<'py, PyList>, Vec<String>)> {
        let mut records = Vec::new();
        let warnings = py.detach(|| self.0.replay(&Disk, logs, until, &flags, &mut records));
        let warnings = warnings.map_err(raised)?;
        Ok((records::to_list(py, &records)?, warnings))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn save(&self) -> PyResult<String> {
        self.0.save().map_err(raised)
    }

    fn log(&self) -> PyResult<String> {
        self.0.log().map_err(raised)
    }

    fn tick(&self) -> u64 {
        self.0.dog().now().0
    }

    fn next_deadline(&self) -> Option<u64> {
        self.0.next_deadline().map(|tick| tick.0)
    }

    fn posture(&self) -> &'static str {
        self.0.dog().posture().name()
    }

    fn action(&self) -> String {
        self.0.action()
    }

    fn state(&self) -> String {
        self.0.state()
    }

    fn weights(&self) -> String {
        self.0.weights()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Source>()?;
    module.add_class::<Dog>()
}
