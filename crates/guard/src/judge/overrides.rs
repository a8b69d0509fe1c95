//! Overrides. The user gives one by sending `beleg allow ID REASON` as their whole prompt.

use diagnostic::closest;

use super::{ERROR_ID, Judge};
use crate::{contract::Total, session::Session, text::excerpt, verdict::Verdict};

const REQUEST_START: &str = "beleg allow";

/// What follows `beleg allow`, if the prompt is such a request.
pub(super) fn parse_request(prompt: &str) -> Option<&str> {
    // A host may put quotes around a prompt, and people copy the backticks from a message.
    let prompt = prompt.trim().trim_matches(['"', '`']);
    let (start, rest) = prompt.split_at_checked(REQUEST_START.len())?;
    if start.eq_ignore_ascii_case(REQUEST_START) && is_word_boundary(rest) {
        Some(rest.trim())
    } else {
        None
    }
}

/// Whether the word before `rest` ends there.
fn is_word_boundary(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(' ')
}

impl Judge<'_> {
    /// Grants the override that `request` asks for, or says why not. The prompt passes either way.
    pub(super) fn judge_override(&self, request: &str, session: &mut Session) -> Verdict {
        match self.check_request(request, session) {
            Ok(id) => {
                *session.overrides.entry(id.to_owned()).or_default() += 1;
                *session.grants.entry(id.to_owned()).or_default() += 1;
                session.increment(Total::Overrides);
                Verdict {
                    to_user: Some(format!("beleg: `{id}` is overridden for one call.")),
                    to_model: Some(format!(
                        "beleg: the user has overridden `{id}` for one call. You may now repeat \
                         the call that it stopped."
                    )),
                    granted: Some(id.to_owned()),
                    ..Verdict::default()
                }
            }
            Err(cause) => {
                let message = format!("beleg: nothing was overridden: {cause}.");
                Verdict {
                    to_model: Some(format!("{message} Tell the user so.")),
                    to_user: Some(message),
                    ..Verdict::default()
                }
            }
        }
    }

    /// A contract with a limit of its own is counted apart. All others share the policy's limit.
    pub(super) fn overrides_left(&self, id: &str, session: &Session) -> u64 {
        if let Some(limit) = self.own_limit(id) {
            let given = session.overrides.get(id).copied().unwrap_or_default();
            return limit.saturating_sub(given);
        }
        let sharing = session
            .overrides
            .iter()
            .filter(|(id, _)| self.own_limit(id).is_none());
        let given: u64 = sharing.map(|(_, given)| given).sum();
        self.policy.max_overrides.saturating_sub(given)
    }

    fn own_limit(&self, id: &str) -> Option<u64> {
        self.policy.contract(id)?.max_overrides
    }

    /// The id of the contract that `request` may override, or the reason why it may not.
    fn check_request(&self, request: &str, session: &Session) -> Result<&str, String> {
        let mut ids: Vec<&str> = self
            .policy
            .contracts
            .iter()
            .map(|contract| contract.id.as_str())
            .collect();
        ids.push(ERROR_ID);
        // An id may hold spaces, so the longest one that the request starts with is meant.
        let named = ids
            .iter()
            .filter(|id| request.strip_prefix(**id).is_some_and(is_word_boundary));
        let Some(&id) = named.max_by_key(|id| id.len()) else {
            let typed = excerpt(request.split(' ').next().unwrap_or_default());
            return Err(match closest(&typed, ids) {
                Some(id) => format!("there is no contract `{typed}` (did you mean `{id}`?)"),
                None => format!("there is no contract `{typed}`"),
            });
        };
        if request.contains('\n') {
            return Err("it must be the whole prompt, on one line".to_owned());
        }
        if request == id {
            return Err(format!(
                "it needs a reason, as in `beleg allow {id} the files are backed up`"
            ));
        }
        if self.overrides_left(id, session) == 0 {
            let cause = "this session has reached its limit of overrides, `maxOverrides`";
            return Err(cause.to_owned());
        }
        Ok(id)
    }
}
