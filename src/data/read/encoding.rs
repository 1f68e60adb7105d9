//! The encoding of text that doesn't state one.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// For bytes that aren't UTF-8.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let enough = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + (1 << 20));
    detector.feed(&bytes[..enough], enough == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}
