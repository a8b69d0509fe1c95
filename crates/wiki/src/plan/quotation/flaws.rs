//! How badly a sentence stands on its own, in points. The word lists cover English and German.

use evidence::{Text, ends_sentence, introduces, length_in_words, words};

use sources::vocabulary::{Words, word_set};

/// First words that lean on the sentence before.
static LEANING: Words = word_set!(
    "additionally again also alternatively and another both but consequently conversely finally \
    further furthermore he hence here however instead it its lastly likewise moreover nevertheless next nonetheless \
    now or otherwise second secondly she similarly so such that their then therefore these they third this those thus \
    which yet aber allerdings andernfalls auch außerdem dabei dadurch daher danach dann dazu deshalb dies diese dieser \
    dieses doch er hier jetzt nun oder schließlich sie stattdessen und"
);

/// Words that lean as the second of a sentence: "In this case", "For example".
static LEANING_SECOND: Words = word_set!(
    "addition example instance that these this those beispiel diese diesem diesen dieser dieses"
);

/// After "das", these show that it is a pronoun and no article.
static GERMAN_VERBS: Words = word_set!(
    "bedeutet führt funktioniert gilt hat heißt ist kann liegt macht sind war wird würde"
);

/// "This RFC" and "In diesem Kapitel" lean on nothing.
static SELF_NAMES: Words = word_set!(
    "adr article chapter command document guide page paper proposal record report rfc section \
    study abschnitt anhang buch dokument kapitel"
);

/// Words that point to something beside the sentence.
static POINTING: Words = word_set!(
    "above below figure following follows former latter listing abbildung folgende folgenden \
    folgendes folgt oben obige obigen unten"
);

/// The flaws of a sentence that is quoted with the list, or shown above the exhibit, that follows it.
pub(super) fn of(sentence: &Text, has_list: bool, has_exhibit: bool) -> u32 {
    let plain = sentence.plain();
    let ending = match plain {
        _ if has_list => 0,
        _ if plain.ends_with(['?', '？']) => 4,
        _ if ends_sentence(plain) => 0,
        _ if has_exhibit => 2,
        _ if introduces(plain) => 7,
        _ => 5,
    };
    let length = match length_in_words(plain) {
        _ if has_list => 0,
        0..=2 => 6,
        3..=4 => 3,
        5..=60 => 0,
        _ => 2,
    };
    let points_away = !has_list
        && !has_exhibit
        && words(plain).any(|word| POINTING.contains(word.text.to_lowercase().as_str()));
    ending + length + of_opening(sentence) + 3 * u32::from(points_away)
}

fn of_opening(sentence: &Text) -> u32 {
    let plain = sentence.plain();
    if sentence.code().next().is_some_and(|range| range.start == 0) {
        return 0;
    }
    if is_label(plain)
        || plain.starts_with(char::is_lowercase)
        || plain.starts_with(['(', '…', '.', ','])
    {
        return 5;
    }
    let mut opening = words(plain).map(|word| word.text.to_lowercase());
    let [first, second, third] = std::array::from_fn(|_| opening.next().unwrap_or_default());
    let leans = LEANING.contains(first.as_str()) && !SELF_NAMES.contains(second.as_str())
        || first.len() <= 4
            && first != "note"
            && LEANING_SECOND.contains(second.as_str())
            && !SELF_NAMES.contains(third.as_str())
        || first == "das" && GERMAN_VERBS.contains(second.as_str());
    4 * u32::from(leans)
}

/// "Listing 8-1: …" or "More information: https://…": a caption, not a statement.
pub(super) fn is_label(text: &str) -> bool {
    text.split_once(": ").is_some_and(|(label, rest)| {
        length_in_words(label) <= 4
            && (label.ends_with(|c: char| c.is_ascii_digit()) || !rest.contains(' '))
    })
}
