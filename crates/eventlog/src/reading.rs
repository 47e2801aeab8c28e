use serde::Serialize;

/// The kinds of file that a log can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A time and an event on each line.
    Text,
    /// A table with commas, semicolons or bars.
    Csv,
    /// A table with tabs.
    Tsv,
    /// One JSON object after another.
    #[serde(rename = "jsonl")]
    JsonLines,
    /// A JSON array of objects.
    Json,
    /// A recording, as ROS 2 makes them.
    Mcap,
}

impl Format {
    /// For people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text log",
            Self::Csv => "CSV",
            Self::Tsv => "TSV",
            Self::JsonLines => "JSON Lines",
            Self::Json => "JSON array",
            Self::Mcap => "MCAP",
        }
    }
}

/// How one input was understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The input's name.
    pub name: String,
    /// What it was recognised as.
    pub format: Format,
    /// That of its text.
    pub encoding: Option<&'static str>,
    /// What parts the cells of a table.
    pub delimiter: Option<char>,
    /// The heading or key of the time.
    pub time_column: Option<String>,
    /// The heading or key of the event.
    pub event_column: Option<String>,
    /// The heading or key that says on or off.
    pub value_column: Option<String>,
    /// The heading or key of an interval's end.
    pub end_column: Option<String>,
    /// The heading or key of what the dog played.
    pub action_column: Option<String>,
    /// The ways in which its times are written, such as `seconds` or `Unix times`.
    pub times: Vec<&'static str>,
    /// The topics of a recording that gave events.
    pub topics: Vec<String>,
    /// The columns or topics that gave nothing.
    pub unused: Vec<String>,
}

impl Reading {
    pub(crate) fn new(name: &str, format: Format) -> Self {
        Self {
            name: name.to_owned(),
            format,
            encoding: None,
            delimiter: None,
            time_column: None,
            event_column: None,
            value_column: None,
            end_column: None,
            action_column: None,
            times: Vec::new(),
            topics: Vec::new(),
            unused: Vec::new(),
        }
    }
}
