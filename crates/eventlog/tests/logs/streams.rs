use std::collections::VecDeque;
use std::io::{self, Read};

use kennel_eventlog::{Input, Log, Options};

use crate::{ReadResult, fixture, flagged, input, read_all, walk};

/// Gives one piece a read. Where a real pipe would wait, it panics.
struct Pipe(VecDeque<Vec<u8>>);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut piece = self.0.pop_front().expect("no read that has to wait");
        let length = piece.len().min(buffer.len());
        if length < piece.len() {
            self.0.push_front(piece.split_off(length));
        }
        buffer[..length].copy_from_slice(&piece);
        Ok(length)
    }
}

fn merged(logs: &[&str], options: &Options) -> ReadResult {
    read_all(logs.iter().map(input), options)
}

#[test]
fn what_has_come_is_delivered_without_waiting() {
    for start in [
        "1 PAT\n2 HIT\n# more to come\n3 P",
        "1 WHISTLE\n2 HIT\n",
        "tick,event\n1,PAT\n2,HIT\n\n",
        "{\"tick\":1,\"event\":\"PAT\"}\n{\"tick\":2,\"event\":\"HIT\"}\n",
    ] {
        let pipe = Input::new("pipe", Pipe([start.into()].into()));
        let (mut log, mut events) = (Log::open([pipe], Options::default()).unwrap(), Vec::new());
        log.read_batch(&mut events).unwrap();
        assert_eq!(events.len(), 2, "{start}");
    }
}

#[test]
fn a_byte_at_a_time_reads_the_same() {
    for name in ["walk.log", "excel.csv", "pandas.csv", "walk.jsonl", "ros2.mcap"] {
        let pieces = fixture(name).into_iter().map(|byte| vec![byte]).chain([vec![]]).collect();
        read_all([Input::new(name, Pipe(pieces))], &Options::default()).is(&walk());
    }
}

#[test]
fn within_a_tick_the_earlier_input_comes_first() {
    let logs = ["1 PAT\n5 HIT\n5 LOUD\n", "", "tick,event\n0,LIFT\n5,JAM\n9,SAFE\n"];
    for flags in ["", "sort"] {
        merged(&logs, &flagged(flags)).is("0 LIFT; 1 PAT; 5 HIT; 5 LOUD; 5 JAM; 9 SAFE");
    }
    merged(&[], &Options::default()).is("");
}

#[test]
fn dated_logs_share_the_earliest_date() {
    let (late, early) = ("2024-05-01T12:00:01+02:00 PAT\n", "2024-05-01T09:59:59.95Z HIT\n");
    merged(&[late, early], &Options::default()).is("0 HIT; 10 PAT");
    merged(&[&format!("{late}{early}")], &flagged("sort")).is("0 HIT; 10 PAT");
    merged(&[late, "5 HIT"], &Options::default()).fails("--start first");
    merged(&[late, "5 HIT"], &flagged("start first")).is("0 PAT; 5 HIT");
    merged(&[late, "12:00:02 HIT"], &flagged("start first")).fails("--start 14:00:00");
    merged(&[late, "12:00:02 HIT", "5 LOUD"], &flagged("start 12:00:00"))
        .is("5 LOUD; 10 PAT; 20 HIT");
    merged(
        &[late, "# kennel: start 2024-05-01T12:00:02+02:00[+02:00]\n5 HIT"],
        &Options::default(),
    )
    .is("0 PAT; 15 HIT");
    merged(&[late, "2024-05-01T12:00:00 HIT"], &Options::default()).fails("--time-zone");
}
