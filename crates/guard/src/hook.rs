//! One run of the hook: an event in, and a reply out, whatever goes wrong.

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use crate::{
    contract::Policy,
    event::{Action, Event},
    host::{Delivery, Host},
    judge::{Decision, Judge, Verdict, effects_of},
    project::{Guard, InForce, Setup, find_root},
    session::{Session, fingerprint},
    store::{self, Entry, pinned_root, session_name},
};

pub const MAX_EVENT_BYTES: usize = 32 << 20;

/// The text for stdout, which is empty if there is nothing to say.
pub fn hook(host: Host, input: &[u8], setup: &Setup<'_>, now: Timestamp) -> String {
    let mut delivery = Delivery {
        folder: setup.start.clone(),
        ..Delivery::default()
    };
    let read = if input.len() > MAX_EVENT_BYTES {
        Err(format!("it is larger than {} MiB", MAX_EVENT_BYTES >> 20))
    } else {
        host.read(
            &without_lone_surrogates(String::from_utf8_lossy(input).into_owned()),
            &mut delivery,
        )
    };
    let errors: Vec<String> = read
        .err()
        .iter()
        .map(|cause| {
            format!(
                "the host's event could not be read: {}",
                crate::excerpt(cause)
            )
        })
        .collect();
    if errors.is_empty() && delivery.event.is_none() {
        return String::new();
    }

    let guard = Guard::at(root_of(host, &delivery, setup), setup);
    let InForce { policy, broken } = guard.policy_in_force();
    let hearing = Hearing {
        guard: &guard,
        policy: &policy,
        host,
        now,
    };
    let mut verdict = hearing.hear(&delivery, errors);

    if let Some(broken) = broken {
        let message = format!("beleg: {broken}");
        // Not every host shows a hook's message, so the model is told too, once a turn.
        if matches!(delivery.event, Some(Event::Prompt { .. }))
            && verdict.decision != Decision::Block
        {
            add(
                &mut verdict.to_model,
                &format!("{message}\nTell the user so."),
            );
        }
        if matches!(delivery.event, Some(Event::Prompt { .. } | Event::Call(_))) {
            add(&mut verdict.to_user, &message);
        }
    }
    host.reply(&delivery.name, &verdict)
}

/// JavaScript writes half a pair, like `\ud83d`, where it has cut a text. Rust's strings cannot hold one.
fn without_lone_surrogates(mut json: String) -> String {
    let unit = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = json
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += found;
        match (unit(&json, at), unit(&json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => json.replace_range(at..at + 6, "\\uFFFD"),
            _ => {}
        }
        at += 2;
    }
    json
}

fn add(message: &mut Option<String>, more: &str) {
    *message = Some(
        message
            .take()
            .map_or_else(|| more.to_owned(), |message| format!("{message}\n{more}")),
    );
}

fn root_of(host: Host, delivery: &Delivery, setup: &Setup<'_>) -> PathBuf {
    let named = host
        .project_variable()
        .and_then(|name| setup.machine.variable(name));
    let find = || {
        let mut starts = named
            .iter()
            .map(Path::new)
            .chain([delivery.folder.as_path()]);
        find_root(
            starts
                .find(|folder| folder.is_absolute() && folder.is_dir())
                .unwrap_or(&setup.start),
        )
    };
    if delivery.session.is_empty() {
        return find();
    }
    // The person may resume a session in another project, which only the host's variable shows.
    let id = named.as_ref().map_or_else(
        || delivery.session.clone(),
        |folder| {
            format!(
                "{}-{:08x}",
                delivery.session,
                fingerprint(folder.as_bytes())
            )
        },
    );
    pinned_root(&setup.user_state, &session_name(host, &id), find)
}

struct Hearing<'a> {
    guard: &'a Guard<'a>,
    policy: &'a Policy,
    host: Host,
    now: Timestamp,
}

impl Hearing<'_> {
    /// The verdict. If the stored state fails, the contracts that need none still hold.
    fn hear(&self, delivery: &Delivery, mut errors: Vec<String>) -> Verdict {
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| {
            self.with_state(delivery, errors.clone())
                .unwrap_or_else(|cause| {
                    let mut errors = errors.clone();
                    errors.push(format!(
                        "the guard cannot keep its counts and its log in {}: {cause}",
                        store::FOLDER
                    ));
                    self.prepare(delivery)(&errors, &mut Session::default())
                })
        }));
        attempt.unwrap_or_else(|_| {
            errors.push("the guard failed on this event, which is a bug in beleg".to_owned());
            self.prepare(&Delivery {
                name: delivery.name.clone(),
                ..Delivery::default()
            })(&errors, &mut Session::default())
        })
    }

    fn with_state(&self, delivery: &Delivery, mut errors: Vec<String>) -> io::Result<Verdict> {
        let judge = self.prepare(delivery);
        let store = &self.guard.store;
        let lock = store.lock()?;
        let file = store.session(&session_name(self.host, &delivery.session), &lock)?;
        let mut session = file.read().unwrap_or_else(|cause| {
            errors.push(format!(
                "the session's counts were damaged, and start again: {cause}"
            ));
            Session::default()
        });
        let before = session.clone();
        let verdict = judge(&errors, &mut session);
        file.write(&session)?;

        // `replay` needs the results of shell lines, and those that have changed something.
        let is_idle = matches!(&delivery.event, Some(Event::Result { call, .. }) if !matches!(call.action, Action::Shell { .. }));
        if !is_idle || session != before {
            store.append(
                &Entry::new(
                    self.now,
                    self.host,
                    &delivery.session,
                    delivery.event.clone(),
                    &verdict,
                ),
                &lock,
            )?;
        }
        Ok(verdict)
    }

    /// Analyses the call, which needs no lock, and returns the rest of the work.
    fn prepare<'d>(
        &'d self,
        delivery: &'d Delivery,
    ) -> impl FnOnce(&[String], &mut Session) -> Verdict + 'd {
        let around = self.guard.surroundings();
        let effects = delivery
            .event
            .as_ref()
            .map(|event| effects_of(event, &around));
        move |errors, session| {
            let judge = Judge {
                policy: self.policy,
                around: &around,
                abilities: self.host.abilities(),
                errors,
            };
            match delivery.event.as_ref().zip(effects) {
                Some((event, effects)) => judge.judge(event, &effects, session),
                None => judge
                    .unreadable(delivery.name.is_empty() || Host::announces_call(&delivery.name)),
            }
        }
    }
}
