use std::io::Read;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// An empty last block, and room for a checksum.
const END_OF_FRAME: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

/// Unpacks as much of `data` as is sound, and stops soon after `size` bytes, whatever it claims to hold.
/// None if the compression is unknown.
pub(super) fn unpack(compression: &str, mut data: &[u8], size: usize) -> Option<Vec<u8>> {
    let frame = match compression {
        "" => return Some(data.to_vec()),
        "lz4" => lz4_frame,
        "zstd" => zstd_frame,
        _ => return None,
    };
    let mut records = Vec::new();
    while records.len() < size
        && !data.is_empty()
        && frame(&mut data, size - records.len(), &mut records)
    {}
    Some(records)
}

/// Appends a frame, and says whether it was sound.
fn lz4_frame(data: &mut &[u8], room: usize, records: &mut Vec<u8>) -> bool {
    lz4_flex::frame::FrameDecoder::new(data).take(room as u64 + 1).read_to_end(records).is_ok()
}

fn zstd_frame(data: &mut &[u8], room: usize, records: &mut Vec<u8>) -> bool {
    let mut decoder = FrameDecoder::new();
    decoder.set_max_window_size(crate::limits::CHUNK_BYTES as u64);
    match decoder.init(&mut *data) {
        Ok(()) => {}
        Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
            length,
            ..
        })) => {
            return data.split_off(..length as usize).is_some();
        }
        Err(_) => return false,
    }
    let is_sound =
        matches!(decoder.decode_blocks(data, BlockDecodingStrategy::UptoBytes(room + 1)), Ok(true));
    // The decoder keeps its window to itself until the frame ends, so a broken frame is given an end.
    if is_sound || decoder.decode_blocks(&mut &END_OF_FRAME[..], BlockDecodingStrategy::All).is_ok()
    {
        records.extend(decoder.collect().unwrap_or_default());
    }
    is_sound
}

#[cfg(test)]
mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    #[test]
    fn the_whole_blocks_of_a_cut_frame_are_kept() {
        let records: Vec<u8> = (0..=250).cycle().take(300_000).collect();
        let packed = compress_to_vec(&records[..], CompressionLevel::Uncompressed);
        let unpacked = unpack("zstd", &packed[..packed.len() - 10], records.len()).unwrap();
        assert!(unpacked.len() >= 128 << 10 && records.starts_with(&unpacked));
    }
}
