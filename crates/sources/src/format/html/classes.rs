//! Splits the names of classes and ids into the words that say what an element is for.

use super::tree::Node;
use crate::vocabulary::Words;

/// The words of a name in lower case. Both `share-bar` and `shareBar_2` give "share" and "bar".
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_alphabetic() {
            let starts_word =
                !previous.is_alphabetic() || (previous.is_lowercase() && character.is_uppercase());
            if starts_word {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.push(character.to_ascii_lowercase());
            }
        }
        previous = character;
    }
    words
}

/// Whether any of `words` is in `list`.
pub(super) fn any_in(words: &[String], list: &Words) -> bool {
    words.iter().any(|word| list.contains(word.as_str()))
}

/// Whether one of an element's classes has a word from `list`.
pub(super) fn has_class_word(element: Node<'_>, list: &Words) -> bool {
    element
        .list("class")
        .any(|class| any_in(&words_of(class), list))
}

/// Whether one of an element's classes as a whole is in `list`, which is in lower case.
pub(super) fn has_class(element: Node<'_>, list: &Words) -> bool {
    element
        .list("class")
        .any(|class| list.contains(class.to_ascii_lowercase().as_str()))
}
