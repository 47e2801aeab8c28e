//! `bindgen MODULE.wasm FOLDER NAME`: wasm-bindgen's work, in the version that Cargo.lock names.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [_, module, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: bindgen MODULE.wasm FOLDER NAME");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
