//! What speaks for each file, and how much.

/// A kind of reason to suspect a file. Those that point to a place more exactly come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Signal {
    Frame,
    Mention,
    Member,
    Message,
    Hint,
    Symbol,
    Definition,
    Text,
    FileName,
    NamedCommit,
    SimilarCommits,
    Churn,
}

impl Signal {
    /// What the signal adds to a file's score at full strength.
    fn weight(self) -> f64 {
        match self {
            Self::Text => 1.5,
            Self::Frame | Self::Mention => 1.0,
            Self::FileName => 0.75,
            Self::Message | Self::Symbol | Self::NamedCommit => 0.5,
            Self::Member | Self::Definition | Self::SimilarCommits | Self::Hint => 0.25,
            Self::Churn => 0.1,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Clue {
    pub signal: Signal,
    /// From 0 to 1.
    pub strength: f64,
    pub reason: String,
    pub spot: Spot,
}

/// Where in the file a clue points, as far as it knows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Spot {
    pub line: Option<u32>,
    /// A symbol's name, qualified or not.
    pub name: Option<String>,
}

impl Clue {
    pub(super) fn new(signal: Signal, strength: f64, reason: impl Into<String>) -> Self {
        Self {
            signal,
            strength: strength.min(1.0),
            reason: reason.into(),
            spot: Spot::default(),
        }
    }

    pub(super) fn at(self, line: Option<u32>, name: Option<&str>) -> Self {
        Self {
            spot: Spot {
                line,
                name: name.map(str::to_owned),
            },
            ..self
        }
    }

    fn points(&self) -> f64 {
        self.signal.weight() * self.strength
    }
}

/// Clues, each with the index of its file.
pub(super) type Findings = Vec<(usize, Clue)>;

const MAX_REASONS: usize = 5;

/// A reason is given only if it has this share of the strongest one's points.
const WORTH_SAYING: f64 = 0.1;

/// One file's clues, the weightiest first. Each signal counts once, at its strongest.
#[derive(Clone, Debug, Default)]
pub(super) struct Clues(Vec<Clue>);

impl Clues {
    pub(super) fn add(&mut self, clue: Clue) {
        self.0
            .retain(|known| known.signal != clue.signal || known.strength >= clue.strength);
        if clue.strength > 0.0 && self.0.iter().all(|known| known.signal != clue.signal) {
            let place = self
                .0
                .partition_point(|known| known.points() >= clue.points());
            self.0.insert(place, clue);
        }
    }

    pub(super) fn forget(&mut self, signal: Signal) {
        self.0.retain(|clue| clue.signal != signal);
    }

    /// Nothing, unless some clue has to do with the report.
    pub(super) fn score(&self) -> f64 {
        let is_relevant = self.0.iter().any(|clue| clue.signal != Signal::Churn);
        if is_relevant {
            self.0.iter().map(Clue::points).sum()
        } else {
            0.0
        }
    }

    /// Where to look: by the strong clues first, and among those by the most exact.
    pub(super) fn spots(&self) -> impl Iterator<Item = &Spot> {
        let mut clues: Vec<_> = self.0.iter().collect();
        clues.sort_by_key(|clue| (clue.strength < 0.4, clue.signal));
        clues.into_iter().map(|clue| &clue.spot)
    }

    /// A hint is always among the reasons, because it names a page worth reading.
    pub(super) fn why(&self) -> String {
        let least = self
            .0
            .first()
            .map_or(0.0, |clue| clue.points() * WORTH_SAYING);
        let is_said = |(rank, clue): &(usize, &Clue)| {
            clue.signal == Signal::Hint || (*rank < MAX_REASONS && clue.points() >= least)
        };
        self.0
            .iter()
            .enumerate()
            .filter(is_said)
            .map(|(_, clue)| clue.reason.as_str())
            .collect::<Vec<_>>()
            .join("; ")
    }
}

/// Turns an amount of evidence into a strength: `half` gives 0.5, and no amount reaches 1.
pub(super) fn saturate(amount: f64, half: f64) -> f64 {
    amount / (amount + half)
}

/// The `limit` items with the highest positive scores, best first. Ties keep their order.
pub(super) fn best<T>(scored: impl IntoIterator<Item = (T, f64)>, limit: usize) -> Vec<(T, f64)> {
    let mut scored: Vec<_> = scored
        .into_iter()
        .filter(|(_, score)| *score > 0.0)
        .collect();
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    scored.truncate(limit);
    scored
}

/// Foreign text made fit for one short line of a reason.
pub(super) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let mut characters = text.trim().chars().map(|character| {
        if character.is_control() {
            ' '
        } else {
            character
        }
    });
    let start: String = characters.by_ref().take(MAX_CHARS).collect();
    if characters.next().is_some() {
        start + "…"
    } else {
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_counts_once_at_its_strongest() {
        let mut clues = Clues::default();
        for (strength, reason) in [(0.2, "outer"), (1.0, "inner"), (0.5, "middle")] {
            clues.add(Clue::new(Signal::Frame, strength, reason));
        }
        clues.add(Clue::new(Signal::Text, 0.001, "next to nothing"));
        assert_eq!(clues.why(), "inner");
        assert_eq!(
            clues.score(),
            Signal::Frame.weight() + 0.001 * Signal::Text.weight()
        );
    }
}
