//! HTTP and HTTPS addresses: checking one, following a redirect, and leaving credentials out.

use diagnostic::{Diagnostic, Result};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use project::RelPath;
use ureq::http::Uri;

/// What browsers encode in an address that is pasted with spaces or letters beyond ASCII.
const UNSAFE_SIGNS: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// A query parameter is taken for a credential if its name holds one of these.
const CREDENTIAL_PARTS: &[&str] = &[
    "apikey",
    "credential",
    "passw",
    "secret",
    "session",
    "signature",
    "token",
];

/// These are too short to look for inside other words, so they count only as a word of the name.
const CREDENTIAL_WORDS: &[&str] = &[
    "auth",
    "authorization",
    "code",
    "hmac",
    "jwt",
    "key",
    "pass",
    "pw",
    "pwd",
    "sid",
    "sig",
];

/// An absolute HTTP or HTTPS address without a fragment.
#[derive(Clone, Debug)]
pub(super) struct WebAddress(Uri);

impl WebAddress {
    /// The error never repeats the text, which may hold a password.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let without_fragment = text.trim().split('#').next().unwrap_or_default();
        let encoded = utf8_percent_encode(without_fragment, UNSAFE_SIGNS).to_string();
        if let Ok(uri) = encoded.parse::<Uri>()
            && matches!(uri.scheme_str(), Some("http" | "https"))
            && uri.host().is_some_and(|host| !host.is_empty())
        {
            return Ok(Self(uri));
        }
        Err(
            Diagnostic::error("invalid-url", "that is no HTTP or HTTPS address")
                .with_hint("give the whole address, as in `https://example.org/guide.html`"),
        )
    }

    pub(super) fn uri(&self) -> &Uri {
        &self.0
    }

    /// The host's name or number, without the brackets around an IPv6 address.
    pub(super) fn host(&self) -> &str {
        self.0.host().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub(super) fn port(&self) -> u16 {
        let default = if self.scheme() == "https" { 443 } else { 80 };
        self.0.port_u16().unwrap_or(default)
    }

    pub(super) fn path(&self) -> &str {
        self.0.path()
    }

    fn scheme(&self) -> &str {
        self.0.scheme_str().unwrap_or_default()
    }

    /// The user, password, host and port.
    fn authority(&self) -> &str {
        self.0
            .authority()
            .map_or("", |authority| authority.as_str())
    }

    /// Where a `Location` header leads. A password stays only if the header names no host.
    pub(super) fn redirect_to(&self, location: &str) -> Result<Self> {
        let scheme = self.scheme();
        let start = format!("{scheme}://{}", self.authority());
        let (path, rest) = location.split_at(location.find(['?', '#']).unwrap_or(location.len()));
        let target = if project::link::is_url(path) {
            location.to_owned()
        } else if path.starts_with("//") {
            format!("{scheme}:{location}")
        } else if path.starts_with('/') {
            format!("{start}{location}")
        } else if path.is_empty() {
            format!("{start}{}{rest}", self.path())
        } else {
            let joined = RelPath::new(self.path()).folder().join(path);
            let slash = if path.ends_with('/') && !joined.is_empty() {
                "/"
            } else {
                ""
            };
            format!("{start}/{}{slash}{rest}", joined.trim_start_matches("../"))
        };
        Self::parse(&target).map_err(|_| {
            Diagnostic::error("invalid-url", "it redirects to no HTTP or HTTPS address")
        })
    }

    /// The address without a user, a password, and parameters that are named like credentials.
    pub(super) fn without_credentials(&self) -> String {
        let host_and_port = self.authority().rsplit('@').next().unwrap_or_default();
        let mut address = format!("{}://{host_and_port}", self.scheme());
        // Java's servers put a session's id after a semicolon in the path.
        let mut path_parts = self.path().split(';');
        address.push_str(path_parts.next().unwrap_or_default());
        for parameter in path_parts.filter(|parameter| !is_credential(parameter)) {
            address += &format!(";{parameter}");
        }
        let parameters: Vec<_> = self
            .0
            .query()
            .unwrap_or_default()
            .split('&')
            .filter(|parameter| !parameter.is_empty() && !is_credential(parameter))
            .collect();
        if !parameters.is_empty() {
            address += &format!("?{}", parameters.join("&"));
        }
        address
    }
}

fn is_credential(parameter: &str) -> bool {
    let name = parameter.split('=').next().unwrap_or_default();
    let lowercase = name.to_ascii_lowercase();
    let mut words = evidence::identifier::split(name);
    CREDENTIAL_PARTS.iter().any(|part| lowercase.contains(part))
        || words.any(|word| {
            CREDENTIAL_WORDS
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_http_and_https_are_addresses() {
        for text in [
            "file:///etc/passwd",
            "ftp://a.example/x",
            "a.example/x",
            "http://",
            "",
        ] {
            assert_eq!(
                WebAddress::parse(text).unwrap_err().code,
                "invalid-url",
                "{text}"
            );
        }
        let address = WebAddress::parse(" https://a.example/Fähre 2#top ").unwrap();
        assert_eq!(
            address.without_credentials(),
            "https://a.example/F%C3%A4hre%202"
        );
    }

    #[test]
    fn credentials_are_left_out_and_other_parameters_stay() {
        let text = "https://ada:pw@a.example:8443/a;jsessionid=1?id=4&access_token=t&api-key=k\
                    &X-Amz-Signature=s&author=x&keyword=ramp";
        assert_eq!(
            WebAddress::parse(text).unwrap().without_credentials(),
            "https://a.example:8443/a?id=4&author=x&keyword=ramp"
        );
    }

    #[test]
    fn a_redirect_is_resolved_against_the_address() {
        let address = WebAddress::parse("https://ada:pw@a.example/docs/v1/page?x=1").unwrap();
        for (location, target) in [
            ("http://b.example/p", "http://b.example/p"),
            ("//b.example/p", "https://b.example/p"),
            ("/p?to=http://c", "https://ada:pw@a.example/p?to=http://c"),
            ("../v2/", "https://ada:pw@a.example/docs/v2/"),
            ("?x=2", "https://ada:pw@a.example/docs/v1/page?x=2"),
        ] {
            assert_eq!(address.redirect_to(location).unwrap().uri(), target);
        }
        assert!(address.redirect_to("file:///etc/passwd").is_err());
    }
}
