use kennel_eventlog::Options;

#[test]
fn every_flag_prints_back_as_it_was_given() {
    let mut options = Options::default();
    let mut given = Vec::new();
    for flag in Options::FLAGS {
        let value = flag.value_name.map(|_| match flag.name {
            "time-unit" => "ms",
            "time-zone" => "-05:00",
            "layout" => "boris",
            "start" => "10:00:00",
            "map" | "where" => "head touch=PAT",
            _ => flag.choices.last().unwrap_or(&"a name"),
        });
        options.set(flag.name, value.unwrap_or_default()).unwrap();
        given.push((flag.name, value.map(str::to_owned)));
    }
    assert_eq!(options.flags(|path| path.display().to_string()), given);
    assert_eq!(Options::default().flags(|_| String::new()), []);
    assert!(options.set("date-order", "ydm").is_err() && options.set("speed", "1").is_err());
}
