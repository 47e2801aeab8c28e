//! What loading says of a pet's files.

use kennel_pack::{BareFile, EnclosingPack, Files, MemoryFiles, Options, Pack};
use kennel_text::Diagnostics;

const HEN: &str = r#"
format = 3
name = "hen"
standalone = true
events = { GRAIN = {} }
mood = { hunger = {} }
actions = { PECK = { raises = "GRAIN" } }
personalities.hen.files = ["b_hen"]
"#;

fn folder(manifest: &str, behavior: &str) -> MemoryFiles {
    MemoryFiles::from_iter([("pet/pack.toml", manifest), ("pet/b_hen", behavior)])
}

fn warnings_of_a_run(files: &MemoryFiles) -> Diagnostics {
    let pack = Pack::load(files, "pet".as_ref(), &Options::default()).unwrap();
    let model = pack.rules().default_model();
    pack.repertoire(model.name, model.newborn()).unwrap().warnings().clone()
}

#[test]
fn a_run_warns_of_a_misspelt_name_as_a_check_does() {
    let sound = "if GRAIN and hunger > 5 then play PECK; goto 0";
    assert!(warnings_of_a_run(&folder(HEN, sound)).is_empty());
    for (files, place) in [
        (folder(HEN, &sound.replace("GRAIN", "GRIAN")), "b_hen:1:4"),
        (folder(HEN, &sound.replace("hunger", "hungre")), "b_hen:1:14"),
        (folder(HEN, &sound.replace("PECK", "PEKC")), "b_hen:1:35"),
        (folder(&HEN.replace("\"GRAIN\"", "\"GRIAN\""), sound), "pack.toml:7:"),
    ] {
        let warnings = warnings_of_a_run(&files);
        let [warning] = Vec::from_iter(warnings.iter())[..] else { panic!("{warnings}") };
        assert!(warning.has_suggestion() && warning.to_string().contains(place), "{warning}");
        #[cfg(feature = "lints")]
        {
            let checked = kennel_pack::check::pack(&files, "pet".as_ref(), &Options::default());
            let found = checked.unwrap().diagnostics;
            assert_eq!(found.iter().filter(|other| *other == warning).count(), 1, "{found}");
        }
    }
}

#[test]
fn a_run_of_dumps_warns_only_of_near_misses() {
    let dump = "if LONGPTA then play TWRIL; goto 0\nif UNHEARD_OF then play SOMERSAULT; goto 0";
    let warnings = warnings_of_a_run(&folder("format = 1\nactions.TWIRL = {}", dump));
    let unknown = warnings.iter().map(|warning| warning.message());
    assert_eq!(
        Vec::from_iter(unknown.filter(|message| message.starts_with("unknown"))),
        ["unknown condition `LONGPTA`", "unknown action `TWRIL`: the catalogue lacks it"]
    );
}

#[test]
fn a_bare_file_says_that_the_bindings_of_its_pack_do_not_apply() {
    let manifest = "format = 1\n[bindings]\n\"system(3)\" = \"PAT\"\n\"system(4)\" = \"HIT\"";
    let (files, path) = (folder(manifest, "if system(3) then goto 0"), "pet/b_hen".as_ref());
    let warnings = |bindings| {
        let (pack, source) = (EnclosingPack::of(&files, path).unwrap(), files.read_dump(path));
        let file = BareFile::at(&pack, source.unwrap(), &Options { bindings, ..<_>::default() });
        file.unwrap().repertoire.warnings().to_string()
    };
    let said = warnings(Vec::new());
    assert!(said.contains("b_hen:1:4") && said.contains("--bind \"system(3)=PAT\""), "{said}");
    assert!(!said.contains("system(4)"), "{said}");
    assert_eq!(warnings(vec!["system(3)=DONE".parse().unwrap()]), "");
}

#[test]
fn a_file_that_is_no_text_is_not_called_missing() {
    let error = Pack::load(&folder(HEN, "\0\0"), "pet".as_ref(), &Options::default()).unwrap_err();
    let said = error.to_string();
    assert!(said.contains("binary file") && !said.contains("missing"), "{said}");
}
