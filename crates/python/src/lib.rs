//! `kennel_dog._native`. The classes of `kennel_dog` are what users see; this only converts values.
#![cfg(feature = "module")]

mod records;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use kennel_dog::{Disk, Record};
use kennel_session::bindings::{self, Caller, HostedDog, Refusal, RunFiles, Time, read_event};
use pyo3::IntoPyObjectExt;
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

/// Keeps what Python raises during a call: a `KeyboardInterrupt`, or a warning that is an error.
#[derive(Default)]
struct Interpreter(Option<PyErr>);

impl Caller for Interpreter {
    fn warn(&mut self, warning: String) {
        let warn = |py: Python<'_>| {
            py.import("kennel_dog._error")?.call_method1("warn", (warning,)).map(drop)
        };
        self.0 = self.0.take().or_else(|| Python::attach(warn).err());
    }

    fn goes_on(&mut self) -> bool {
        self.0 = self.0.take().or_else(|| Python::attach(|py| py.check_signals()).err());
        self.0.is_none()
    }
}

/// For a call that has let go of the interpreter. Taking that back can mean a wait for another
/// thread, so it seldom looks for signals.
struct Detached {
    interpreter: Interpreter,
    looked: Instant,
}

impl Caller for Detached {
    fn warn(&mut self, warning: String) {
        self.interpreter.warn(warning);
    }

    fn goes_on(&mut self) -> bool {
        if self.looked.elapsed() > Duration::from_millis(50) {
            self.interpreter.goes_on();
            self.looked = Instant::now();
        }
        self.interpreter.0.is_none()
    }
}

fn steps<'py>(
    py: Python<'py>,
    call: impl FnOnce(&mut Interpreter) -> Result<Vec<Record>, Refusal>,
) -> Steps<'py> {
    let mut caller = Interpreter::default();
    let records =
        call(&mut caller).map_err(|refusal| caller.0.unwrap_or_else(|| raised(refusal)))?;
    records::to_list(py, &records)
}

fn time<'a>(given: &'a Bound<'_, PyAny>) -> PyResult<Time<'a>> {
    match given.cast::<PyString>() {
        Ok(text) => Ok(Time::Text(text.to_str()?)),
        Err(_) => Ok(Time::Ticks(given.extract()?)),
    }
}

/// Logs on their way into a dog.
#[pyclass(frozen, module = "kennel_dog._native")]
struct Replay {
    logs: Mutex<bindings::Replay>,
    /// Whether one is a pipe, which another thread may have to fill.
    may_block: bool,
}

/// A pack or a bare file.
#[pyclass(frozen, module = "kennel_dog._native")]
struct Source(RunFiles);

#[pymethods]
impl Source {
    #[new]
    fn unpickle(text: &str) -> PyResult<Self> {
        RunFiles::unpickle(text).map(Self).map_err(raised)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.0.pickle().map_err(raised)?,))
    }

    #[staticmethod]
    fn builtin() -> Self {
        Self(RunFiles::builtin())
    }

    #[staticmethod]
    fn open_pack(folder: PathBuf, lenient: bool) -> PyResult<Self> {
        RunFiles::open_pack(&Disk, &folder, lenient).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn pack_of(name: &str, files: Vec<(String, Vec<u8>)>, lenient: bool) -> PyResult<Self> {
        RunFiles::pack_of(name, files, lenient).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn open_file(path: PathBuf, lenient: bool) -> PyResult<Self> {
        RunFiles::open_file(&Disk, &path, lenient).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn file_of(name: &str, bytes: &[u8], lenient: bool) -> PyResult<Self> {
        RunFiles::file_of(name, bytes, lenient).map(Self).map_err(raised)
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
        Ok((Source(self.0.files()), self.0.pickle().map_err(raised)?))
    }

    #[staticmethod]
    fn fresh(source: &Source, options: &str) -> PyResult<Self> {
        HostedDog::new(source.0.clone(), options).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn load(text: &str, pack: Option<&Source>, options: &str) -> PyResult<Self> {
        let pack = pack.map(|pack| pack.0.clone());
        HostedDog::load(&Disk, text, pack, options).map(Self).map_err(raised)
    }

    fn advance<'py>(&mut self, length: &Bound<'py, PyAny>) -> Steps<'py> {
        let time = time(length)?;
        steps(length.py(), |caller| self.0.advance(time, caller))
    }

    fn skip(&mut self, length: &Bound<'_, PyAny>) -> PyResult<()> {
        let time = time(length)?;
        let mut caller = Detached { interpreter: Interpreter::default(), looked: Instant::now() };
        let skipped = length.py().detach(|| self.0.skip(time, &mut caller));
        skipped.map_err(|refusal| caller.interpreter.0.unwrap_or_else(|| raised(refusal)))
    }

    fn send<'py>(
        &mut self,
        py: Python<'py>,
        event: &str,
        fields: Option<Bound<'py, PyDict>>,
    ) -> Steps<'py> {
        // The library words the refusal of a number that is too large.
        let field = |(key, value): (Bound<'py, PyAny>, Bound<'py, PyAny>)| {
            Ok((key.extract()?, value.extract().unwrap_or(f64::NAN)))
        };
        let numbers = fields.map(|fields| fields.iter().map(field).collect::<PyResult<Vec<_>>>());
        let numbers = numbers.transpose()?.unwrap_or_default();
        steps(py, |caller| self.0.send(&read_event(event, &numbers)?, caller))
    }

    fn send_all<'py>(&mut self, py: Python<'py>, items: &str) -> Steps<'py> {
        steps(py, |caller| self.0.send_all(items, caller))
    }

    fn finish<'py>(&mut self, py: Python<'py>, id: Option<f64>, failed: bool) -> Steps<'py> {
        steps(py, |caller| self.0.finish(id, failed, caller))
    }

    fn set<'py>(&mut self, py: Python<'py>, key: &str, value: &str) -> Steps<'py> {
        steps(py, |caller| self.0.set(key, value, caller))
    }

    fn open_logs(
        &mut self,
        py: Python<'_>,
        logs: Vec<PathBuf>,
        until: Option<Bound<'_, PyAny>>,
        flags: Vec<(String, String)>,
    ) -> PyResult<Replay> {
        let until = until.as_ref().map(time).transpose()?;
        let may_block = !logs.iter().all(|log| log.is_file() || log.is_dir());
        let replay = py.detach(|| self.0.open_logs(&Disk, logs, until, &flags));
        Ok(Replay { logs: replay.map_err(raised)?.into(), may_block })
    }

    /// The next steps, the warnings, and whether there is more; or for that, the error that ends it.
    fn play_some<'py>(
        &mut self,
        py: Python<'py>,
        replay: &Replay,
        keeps_pace: bool,
    ) -> PyResult<(Bound<'py, PyList>, Vec<String>, Bound<'py, PyAny>)> {
        let mut records = Vec::new();
        let mut play = || {
            let mut logs = replay.logs.lock().unwrap_or_else(PoisonError::into_inner);
            let played =
                self.0.play_some(&mut logs, keeps_pace, &mut Interpreter::default(), &mut records);
            (played, logs.take_warnings())
        };
        // Letting go for each few steps would mean as many waits for other threads.
        let (played, warnings) =
            if keeps_pace && !replay.may_block { play() } else { py.detach(play) };
        let rest = match played {
            Ok(has_more) => has_more.into_bound_py_any(py)?,
            Err(refusal) => raised(refusal).into_bound_py_any(py)?,
        };
        Ok((records::to_list(py, &records)?, warnings, rest))
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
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

    fn posture(&self) -> Option<&'static str> {
        self.0.posture()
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
