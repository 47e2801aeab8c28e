//! Recordings as ROS 2 writes them, made here byte by byte.

use std::path::Path;

use kennel_eventlog::Input;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::{flagged, input, read, read_all, read_as};

const MAY: u64 = 1_714_557_600_000;

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Messages are milliseconds, a topic and a text, of which `true` and `false` are Bools.
fn packed_bag(messages: &[(u64, &str, &str)], pack: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let record = |code: u8, parts: &[&[u8]]| {
        [&[code][..], &(parts.concat().len() as u64).to_le_bytes(), &parts.concat()].concat()
    };
    let mut bytes = b"\x89MCAP0\r\n".to_vec();
    for (id, name) in [(1, "example_interfaces/msg/String"), (2, "std_msgs/msg/Bool")] {
        bytes.extend(record(3, &[&[id, 0], &counted(name.as_bytes()), &[0; 8]]));
    }
    for &(ms, topic, text) in messages {
        let id = messages.iter().position(|it| it.1 == topic).unwrap() as u8;
        let (schema, data) = match text.parse::<bool>() {
            Ok(is_on) => (2, vec![is_on.into()]),
            Err(_) => (1, counted(format!("{text}\0").as_bytes())),
        };
        bytes.extend(record(
            4,
            &[&[id, 0, schema, 0], &counted(topic.as_bytes()), &counted(b"cdr"), &[0; 4]],
        ));
        let time = (ms * 1_000_000).to_le_bytes();
        bytes.extend(record(
            5,
            &[&[id, 0], &[0; 4], &time, &time, &pack(&[b"\0\x01\0\0", &data[..]].concat())],
        ));
    }
    [bytes, record(2, &[&[0; 20]]), b"\x89MCAP0\r\n".to_vec()].concat()
}

fn bag(messages: &[(u64, &str, &str)]) -> Vec<u8> {
    packed_bag(messages, <[u8]>::to_vec)
}

#[test]
fn the_parts_of_a_bag_are_one_recording() {
    let part = |path: &Path| {
        Ok(input(match path.to_str().unwrap() {
            "b_2.mcap" => bag(&[(MAY, "/dock", "true"), (MAY + 100, "/events", "PAT")]),
            "b_10.mcap" => bag(&[
                (MAY + 200, "/events", ""),
                (MAY + 200, "/dock", "true"),
                (MAY + 300, "/dock", "false"),
            ]),
            _ => bag(&[]),
        }))
    };
    let entries = ["b_10.mcap", "b_11.mcap", "b_2.mcap", "notes.txt"].map(Into::into);
    let whole = Input::bag("b".as_ref(), &entries, &part).unwrap();
    read_all([whole], &flagged("map /dock=ON_STATION")).is("0 ON_STATION; 1 PAT; 3 OFF_STATION");
}

#[test]
fn a_topic_that_cannot_be_read_is_skipped() {
    read(bag(&[(0, "/events", "PAT"), (0, "/dock", "true")])).warns("0 PAT", "--map /dock=");
    read(bag(&[(0, "/say", "Ready"), (100, "/events", "PAT"), (200, "/say", "Hello, you: 1")]))
        .warns("1 PAT", "topic is skipped");
    read(bag(&[(0, "/events", "PAT"), (200, "/events", "Hello, you: 1")])).fails("--skip-bad");
}

#[test]
fn each_message_may_be_compressed() {
    read(packed_bag(&[(500, "/events", "PAT")], |data| {
        compress_to_vec(data, CompressionLevel::Fastest)
    }))
    .is("5 PAT");
}

#[test]
fn a_recording_has_its_own_times() {
    let recording =
        bag(&[(MAY, "/events", "PAT"), (0, "/events", "LOUD"), (MAY + 100, "/events", "HIT")]);
    read(&recording).fails("message 2").fails("--skip-bad");
    read_as(&recording, "skip-bad").warns("0 PAT; 1 HIT", "stamped 0");
    read_as(&recording, "time-column stamp").fails("does not apply to a bag");
}

fn folder(files: &[(&str, &[u8])]) -> std::io::Result<Input> {
    let entries = Vec::from_iter(files.iter().map(|(name, _)| name.into()));
    let open = |path: &Path| Ok(input(files.iter().find(|(name, _)| path == *name).unwrap().1));
    Input::bag("b".as_ref(), &entries, &open)
}

fn zstd(data: &[u8]) -> Vec<u8> {
    compress_to_vec(data, CompressionLevel::Fastest)
}

#[test]
fn every_part_is_read_once_whether_packed_or_not() {
    let [first, second] =
        [(0, "PAT"), (100, "HIT")].map(|(ms, name)| bag(&[(MAY + ms, "/e", name)]));
    let two_frames = [zstd(&first[..50]), zstd(&first[50..])].concat();
    let files = [("b_0.mcap.zstd", &two_frames[..]), ("b_0.mcap", &first), ("b_1.mcap", &second)];
    read_all([folder(&files).unwrap()], &flagged("")).is("0 PAT; 1 HIT");
    read(&two_frames[..two_frames.len() - 20]).fails("cut off");
}

#[test]
fn a_listed_part_must_be_there() {
    let part = bag(&[(MAY, "/e", "PAT")]);
    for list in ["\n    - b/b_0.mcap.zstd\n    - \"b_1.mcap\"\n  files:\n", " [b_0.mcap, b_1.mcap]"]
    {
        let index = format!("rosbag2_bagfile_information:\n  relative_file_paths:{list}");
        let files = [("metadata.yaml", index.as_bytes()), ("b_0.mcap", &part), ("b_1.mcap", &part)];
        assert!(folder(&files).is_ok());
        assert!(folder(&files[..2]).is_err_and(|error| error.to_string().contains("`b_1.mcap`")));
        let with_a_copy = folder(&[&files[..], &[("copy.mcap", &part[..])]].concat()).unwrap();
        read_all([with_a_copy], &flagged("")).warns("0 PAT; 0 PAT", "`copy.mcap`");
    }
}

#[test]
fn no_event_is_lost_with_a_skipped_topic() {
    let recording = bag(&[(0, "/e", "Hello, you: 1"), (100, "/e", "PAT")]);
    read(&recording).fails("--topic /e --skip-bad");
    read_as(&recording, "topic /e; skip-bad").warns("1 PAT", "skipped 1 row");
    read_as(crate::fixture("ros2.mcap"), "map /battery=PAT").fails("std_msgs/msg/Float32");
}

#[cfg(feature = "sqlite")]
#[test]
fn a_bag_may_be_in_sqlite() {
    let database = crate::fixture("humble.db3");
    for bytes in [database.clone(), zstd(&database)] {
        read_as(bytes, "map /dock=ON_STATION").is("0 ON_STATION; 15 PAT; 30 OFF_STATION");
    }
    read_as(&database, "map /battery=PAT").fails("std_msgs/msg/Float32");
    read(&database[..600]).fails("damaged");
}
