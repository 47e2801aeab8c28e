use serde::Serialize;

/// The kinds of file that a log can be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// A time and an event on each line.
    #[default]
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
    /// A recording, as ROS 2 made them up to Humble.
    Sqlite,
    /// A sheet of an `.xlsx` or `.ods` file.
    Workbook,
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
            Self::Sqlite => "rosbag2 in SQLite",
            Self::Workbook => "workbook",
        }
    }
}

/// How one input was understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reading {
    /// The input's name.
    pub name: String,
    /// What it was recognised as.
    pub format: Format,
    /// The layout that it was read by.
    pub layout: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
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
    /// The heading or key of a bout's end.
    pub end_column: Option<String>,
    /// The heading or key of what the dog played.
    pub action_column: Option<String>,
    /// Each column of a table, or key of JSON, and how it was understood.
    pub columns: Vec<ColumnUse>,
    /// The ways in which its times are written, such as `seconds` or `Unix times`.
    pub times: Vec<&'static str>,
    /// The topics of a recording that gave events.
    pub topics: Vec<String>,
    /// The columns or topics that gave nothing.
    pub unused: Vec<String>,
}

/// How one column was understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ColumnUse {
    /// Its heading, or else `column 3`.
    pub name: String,
    /// What it gave, such as `time`, `field` or `not read`.
    pub role: String,
}
