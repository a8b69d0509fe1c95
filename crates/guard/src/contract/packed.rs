//! A part of a policy that is decoded only when a call needs it.
//!
//! Each hook reads the whole policy from its cache. Decoding the hundreds of patterns for tools
//! that a line does not run would take a tenth of its time.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Packed<T> {
    #[serde(deserialize_with = "copy_bytes")]
    bytes: Vec<u8>,
    #[serde(skip)]
    value: OnceLock<Box<T>>,
}

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub(super) fn new(value: T) -> Self {
        Self {
            bytes: postcard::to_stdvec(&value).expect("a rule is made of texts, lists and numbers"),
            value: OnceLock::from(Box::new(value)),
        }
    }

    pub(crate) fn get(&self) -> &T {
        self.value.get_or_init(|| {
            postcard::from_bytes(&self.bytes).expect("this very build has packed it")
        })
    }
}

/// Takes the bytes in one piece. Serde would read a list of them one by one.
fn copy_bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    <&[u8]>::deserialize(deserializer).map(<[u8]>::to_vec)
}
