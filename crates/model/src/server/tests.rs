//! Which failure a single call gives when a server on loopback misbehaves.

use std::{
    io::{self, Write},
    net::{Shutdown, TcpListener},
    thread,
};

use super::*;

/// No test waits this long. It only keeps a slow machine from causing a timeout.
const AMPLE_TIME: Duration = Duration::from_secs(60);

fn call(listener: &TcpListener, timeout: Duration) -> Failure {
    let url = format!("http://{}", listener.local_addr().unwrap());
    let mut server = Server::new(Provider::OpenAi, "m", Some(&url), None, timeout).unwrap();
    // A proxy from the environment must not come between the test and its listener.
    server.agent = http_config(timeout).proxy(None).build().new_agent();
    server.call(&Prompt::example()).unwrap_err()
}

/// Calls a server that sends `response` and then hangs up.
fn failure_after(response: &str) -> Failure {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            let (mut stream, _) = listener.accept().unwrap();
            // A client may drop a connection on which it hears something before it has asked.
            stream.peek(&mut [0]).unwrap();
            stream.write_all(response.as_bytes()).unwrap();
            stream.shutdown(Shutdown::Write).unwrap();
            // Closing with the request unread would reset the connection.
            let _ = io::copy(&mut stream, &mut io::sink());
        });
        call(&listener, AMPLE_TIME)
    })
}

#[track_caller]
fn assert_lost(failure: Failure, expected: &str) {
    assert!(
        matches!(&failure, Failure::Lost(cause) if cause.contains(expected)),
        "{failure:?}"
    );
}

#[test]
fn a_call_that_times_out_is_lost() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let failure = call(&silent, Duration::from_millis(20));
    assert_lost(failure, "`--model-timeout`");
}

#[test]
fn a_call_that_breaks_off_is_lost() {
    assert_lost(failure_after(""), "broke off");
    let half_a_body = "HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{";
    assert_lost(failure_after(half_a_body), "broke off");
}

#[test]
fn a_call_that_gets_a_web_page_is_lost() {
    let page = "HTTP/1.1 200 OK\r\ncontent-length: 6\r\n\r\n<html>";
    assert_lost(failure_after(page), "other than a model's reply");
}

#[test]
fn a_server_error_means_busy_only_if_it_names_a_wait() {
    let plain = failure_after("HTTP/1.1 500 X\r\ncontent-length: 0\r\n\r\n");
    assert!(matches!(plain, Failure::Failed(_)), "{plain:?}");

    let with_wait = failure_after("HTTP/1.1 500 X\r\nretry-after: 7\r\ncontent-length: 0\r\n\r\n");
    let Failure::Busy { wait, .. } = with_wait else {
        panic!("{with_wait:?}");
    };
    assert_eq!(wait, Some(Duration::from_secs(7)));
}
