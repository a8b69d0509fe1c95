//! Programs that run a command in a container or a pod.

use super::{Run, after_first, split_before};
use crate::{
    arguments::{Arguments, Options},
    shell::walker::{Output, Walker},
};

/// The options that stand before a subcommand of Docker or of Compose, and take a value.
const GLOBAL_OPTIONS: Options = "-H|--host= -c|--context= --config= -l|--log-level= -f|--file= \
    -p|--project-name= --profile= --env-file= --project-directory= --progress= --ansi=";
/// The options of `exec` and `run` that take a value.
const RUN_OPTIONS: Options = "-e|--env= --env-file= -u|--user= -w|--workdir= -v|--volume= --mount= \
    -p|--publish= --name= --network|--net= --entrypoint= -l|--label= --platform= --pull= --index= \
    -h|--hostname= --add-host= -m|--memory= --cpus= --link= --volumes-from= --restart= --gpus= \
    --cap-add= --cap-drop= --device= --tmpfs= --shm-size= --ulimit= --security-opt= --detach-keys=";

impl Walker<'_> {
    pub(super) fn try_container(&mut self, run: &Run<'_>) -> Option<Output> {
        let command = match run.program {
            "docker" | "podman" | "nerdctl" | "docker-compose" | "podman-compose" => {
                docker_command(run.words)?
            }
            "kubectl" | "oc" => {
                let (own, command) = split_before(run.words, |word| word == "--");
                if !own
                    .iter()
                    .any(|word| matches!(word.as_str(), "exec" | "run" | "debug"))
                {
                    return None;
                }
                after_first(command).to_vec()
            }
            _ => return None,
        };
        // The program itself may still be given files of this machine.
        Some(
            self.record_files(run)
                .and_then(|()| self.follow_in_container(&command, run.input)),
        )
    }
}

/// The words that `exec` or `run` passes to the container.
fn docker_command(mut words: &[String]) -> Option<Vec<String>> {
    loop {
        let (_, rest) = Arguments::parse_leading(GLOBAL_OPTIONS, words);
        let (subcommand, rest) = rest.split_first()?;
        words = rest;
        match subcommand.as_str() {
            "compose" | "container" => {}
            "exec" | "run" => break,
            _ => return None,
        }
    }
    let (options, rest) = Arguments::parse_leading(RUN_OPTIONS, words);
    let (_, command) = rest.split_first()?;
    let command = command.strip_prefix(&["--".to_owned()]).unwrap_or(command);
    let entrypoint = options.value("--entrypoint").map(str::to_owned);
    Some(
        entrypoint
            .into_iter()
            .chain(command.iter().cloned())
            .collect(),
    )
}
