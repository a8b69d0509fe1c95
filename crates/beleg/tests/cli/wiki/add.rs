//! `beleg add`, against a server on loopback.

use std::{io::Cursor, net::TcpListener, thread};

use tiny_http::{Header, Response, Server};

use crate::harness::{Project, assert_holds, assert_lacks};

const PAGE: &[u8] = b"<title>Fares</title><p>A ticket to the \xCEle costs seven euros.</p>";

fn reply(status: u16, header: &str, body: &[u8]) -> Response<Cursor<Vec<u8>>> {
    Response::from_data(body)
        .with_status_code(status)
        .with_header(header.parse::<Header>().unwrap())
}

/// Starts the server, and returns its host and port.
fn serve() -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = server.server_addr().to_string();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let response = match request.url().split('?').next().unwrap() {
                "/fares" => reply(200, "Content-Type: text/html; charset=iso-8859-1", PAGE),
                "/old/fares" => reply(301, "Location: ../fares", b""),
                "/loop" => reply(302, "Location: /loop", b""),
                "/local" => reply(302, "Location: file:///notes.md", b""),
                "/logo" => reply(200, "Content-Type: image/png", b"PNG"),
                "/huge.txt" => reply(200, "Content-Type: text/plain", &vec![b'x'; 51 << 20]),
                _ => reply(
                    404,
                    "Content-Type: text/html",
                    b"<p>There is no such page.</p>",
                ),
            };
            // A client that refuses the reply closes the connection.
            let _ = request.respond(response);
        }
    });
    address
}

#[test]
fn a_saved_page_shows_its_address_and_date_and_no_credentials() {
    let project = Project::compiled();
    let host = serve();
    let url = format!("http://ada:hunter2@{host}/old/fares?route=north&token=hunter2#top");
    let run = project
        .run(&["add", &url])
        .exits(0)
        .says("as raw/fares.html.\nNext: beleg compile\n");
    project.compile();

    let page = project.read("wiki/fares.md");
    assert_holds(
        &page,
        &format!("](http://{host}/old/fares?route=north) · Retrieved: 2026-01-02"),
    );
    assert_holds(&page, "> A ticket to the Île costs seven euros.");
    assert_lacks(
        &format!(
            "{}{:?}",
            run.stdout,
            [project.files_in("raw"), project.wiki()]
        ),
        "hunter2",
    );
    project.run(&["check"]).exits(0);

    project.replace("raw/fares.html.origin", "2026-01-02", "2026-03-04");
    project.compile();
    assert_holds(&project.read("wiki/fares.md"), "Retrieved: 2026-03-04");
}

#[test]
fn nothing_is_overwritten_unasked() {
    let project = Project::with(&[("fares.html", "<p>Mine.</p>")]);
    let url = format!("http://{}/fares", serve());
    project
        .run(&["add", &url])
        .exits(2)
        .says("raw/fares.html: it exists already");
    assert_eq!(
        project.files_in("raw").into_values().collect::<Vec<_>>(),
        ["<p>Mine.</p>"]
    );

    project
        .run(&["add", &url, "-o", "saved/a.html"])
        .exits(0)
        .says("beleg compile saved/a.html");
    project.run(&["add", &url, "--force"]).exits(0);
    assert_holds(&project.read("raw/fares.html"), "seven euros");
}

#[test]
fn a_download_that_fails_names_the_cause_and_saves_nothing() {
    let project = Project::empty();
    let host = serve();
    for (path, cause) in [
        ("missing", "the server answered 404"),
        ("loop", "redirects more than 5 times"),
        ("local", "redirects to no HTTP or HTTPS address"),
        ("logo", "the type `image/png`"),
        ("huge.txt", "over the size limit of 50 MiB"),
    ] {
        project
            .run(&["add", &format!("http://{host}/{path}")])
            .exits(2)
            .says(cause);
    }
    project
        .run(&["add", "file:///notes.md"])
        .exits(2)
        .says("no HTTP or HTTPS address");

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", silent.local_addr().unwrap());
    project
        .run(&["add", &url, "--timeout", "1"])
        .exits(2)
        .says("took too long");
    assert!(!project.path("raw").exists());
}
