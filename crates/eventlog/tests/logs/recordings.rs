use crate::{fixture, read, read_as, walk};

/// Where the body of the first chunk begins: after the magic, the header record and its own frame.
fn first_chunk(recording: &[u8]) -> usize {
    8 + 9 + u64::from_le_bytes(recording[9..17].try_into().unwrap()) as usize + 9
}

#[test]
fn topics_are_chosen_or_skipped() {
    let topic = |name: &str| read_as(fixture("chatter.mcap"), &format!("topic {name}"));
    read(fixture("chatter.mcap")).warns(&walk(), "on /chatter");
    topic("/events").is(&walk());
    topic("events").is(&walk());
    topic("/chatter").fails("message 3 on /chatter");
    topic("/battery").fails("std_msgs/msg/Float32");
    topic("/event").fails("`/battery`, `/chatter`, `/events`");
}

#[test]
fn a_recording_is_read_as_far_as_it_goes_wherever_it_is_cut() {
    for name in ["unchunked.mcap", "plain.mcap", "lz4.mcap", "zstd.mcap"] {
        let (recording, mut counts) = (fixture(name), Vec::new());
        for length in 8..recording.len() {
            read(&recording[..length]).fails("cut off").fails("--skip-bad");
            let outcome = read_as(&recording[..length], "skip-bad");
            outcome.warns(&outcome.events, "cut off");
            let events = outcome.events.split_terminator("; ");
            assert!(events.clone().all(|event| walk().contains(event)), "{name} at {length}");
            counts.push(events.count());
        }
        assert!(counts.is_sorted(), "{name}");
        counts.dedup();
        assert!(counts.len() > 3 && counts.last() == Some(&7), "{name}: {counts:?}");
    }
}

#[test]
fn damage_is_an_error() {
    let mut recording = fixture("plain.mcap");
    let at = recording.windows(4).position(|bytes| bytes == b"320}").unwrap();
    recording[at] = b'9';
    read(recording).fails("checksum");
    read(fixture("zstd.mcap").repeat(2)).fails("another recording");
}

#[test]
fn a_chunk_is_held_to_its_stated_size() {
    for (size, words) in [(1 << 40, "limit of 128 MiB"), (10u64, "stated size")] {
        let mut recording = fixture("zstd.mcap");
        let unpacked_size = first_chunk(&recording) + 16;
        recording[unpacked_size..][..8].copy_from_slice(&size.to_le_bytes());
        read(recording).fails(words);
    }
}
