//! `beleg allow ID reason`, typed by the person as their whole prompt.

use diagnostic::closest;

use super::{ERROR_ID, Judge, Verdict};
use crate::{contract::Total, excerpt, session::Session};

const REQUEST: &str = "beleg allow";

/// What follows `beleg allow`, if the prompt is such a request.
pub(super) fn request(prompt: &str) -> Option<&str> {
    // `opencode run` puts quotes around a prompt, and people copy the backticks from a message.
    let prompt = prompt.trim().trim_matches(['"', '`']);
    let (start, rest) = prompt.split_at_checked(REQUEST.len())?;
    (start.eq_ignore_ascii_case(REQUEST) && (rest.is_empty() || rest.starts_with(' ')))
        .then(|| rest.trim())
}

impl Judge<'_> {
    pub(super) fn allow(&self, request: &str, session: &mut Session) -> Verdict {
        let granted = self.grant(request, session);
        let (to_user, to_model) = match &granted {
            Ok(id) => (
                format!("beleg: `{id}` is overridden for one call."),
                format!(
                    "beleg: the user has overridden `{id}` for one call. You may now repeat the call that it stopped."
                ),
            ),
            Err(cause) => (
                format!("beleg: nothing was overridden: {cause}."),
                format!("beleg: nothing was overridden: {cause}. Tell the user so."),
            ),
        };
        Verdict {
            to_user: Some(to_user),
            to_model: Some(to_model),
            granted: granted.ok(),
            ..Verdict::default()
        }
    }

    /// A contract with a limit of its own is counted apart from the others.
    pub(super) fn overrides_left(&self, id: &str, session: &Session) -> u64 {
        let own_limit = |id: &str| {
            self.policy
                .contract(id)
                .and_then(|contract| contract.max_overrides)
        };
        let shares_limit =
            |other: &str| other == id || (own_limit(id).is_none() && own_limit(other).is_none());
        let given = session
            .overrides
            .iter()
            .filter(|(other, _)| shares_limit(other))
            .map(|(_, given)| given);
        own_limit(id)
            .unwrap_or(self.policy.max_overrides)
            .saturating_sub(given.sum())
    }

    fn grant(&self, request: &str, session: &mut Session) -> Result<String, String> {
        let ids = || {
            self.policy
                .contracts
                .iter()
                .map(|contract| contract.id.as_str())
                .chain([ERROR_ID])
        };
        let is_named = |id: &&str| {
            request
                .strip_prefix(*id)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let Some(id) = ids().filter(is_named).max_by_key(|id| id.len()) else {
            let typed = excerpt(request.split(' ').next().unwrap_or_default());
            let suggestion = closest(&typed, ids()).map(|id| format!(" (did you mean `{id}`?)"));
            return Err(format!(
                "there is no contract `{typed}`{}",
                suggestion.unwrap_or_default()
            ));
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
            return Err(
                "this session has reached its limit of overrides, `maxOverrides`".to_owned(),
            );
        }
        *session.overrides.entry(id.to_owned()).or_default() += 1;
        *session.grants.entry(id.to_owned()).or_default() += 1;
        session.raise(Total::Overrides);
        Ok(id.to_owned())
    }
}
