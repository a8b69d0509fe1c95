//! The options of programs whose operands matter: those that take a value, and those with two spellings.

use super::{shells, wrappers};
use crate::shell::{Arguments, arguments::Options};

const GREP: Options = "-e|--regexp= -f|--file= -r|-R|--recursive -A|--after-context= -B|--before-context= -C|--context= \
                       -m|--max-count= -d= -D= --include= --exclude= \
                       --exclude-dir= -l|-L|--files-with-matches";
const RIPGREP: Options = "-e|--regexp= -f|--file= -g|--glob|--iglob|--include= -t|--type= -T|--type-not= \
                          -A|--after-context= -B|--before-context= -C|--context= \
                          -m|--max-count= -r|--replace= -j= -M= -E= -d|--max-depth= --sort= --color= --ignore= \
                          -l|--files|--files-with-matches";
const COPY: Options = "-r|-R|-a|--recursive|--archive -t|--target-directory= -T|--no-target-directory -S|--suffix= \
                       -f|--force";

pub(super) fn parse(program: &str, words: &[String]) -> Arguments {
    // The flags after a wrapper's first operand belong to the command that it runs.
    if let Some(options) = wrappers::options(program).or_else(|| shells::options(program)) {
        let (mut arguments, rest) = Arguments::leading(options, words);
        rest.iter().for_each(|word| arguments.add_operand(word));
        return arguments;
    }
    if program == "find" {
        let mut arguments = Arguments::default();
        for word in words {
            if word.starts_with('-') {
                arguments.add_flag(word, None)
            } else {
                arguments.add_operand(word)
            }
        }
        return arguments;
    }
    Arguments::parse(options(program), words)
}

fn options(program: &str) -> Options {
    match program {
        "rm" => "-r|-R|--recursive -f|--force -v|--verbose -d|--dir",
        "cp" | "mv" | "ln" => COPY,
        "install" => "-t|--target-directory= -m|--mode= -o|--owner= -g|--group= -d|--directory",
        "scp" => "-r -i= -P= -o= -F= -J= -l=",
        "rsync" => {
            "-r|-a|--recursive|--archive -n|--dry-run -e|--rsh= -f|--filter= --exclude= --include= --delete"
        }
        "chmod" | "chown" | "chgrp" | "chattr" => "-R|--recursive",
        "touch" => "-r|--reference= -d|--date= -t=",
        "truncate" | "shred" => "-s|--size= -n= -r|--reference=",
        "mktemp" => "-p= --tmpdir? -t",
        "grep" | "egrep" | "fgrep" | "zgrep" => GREP,
        "rg" | "ag" | "ack" => RIPGREP,
        "sed" | "gsed" => "-e|--expression= -f|--file= -i|--in-place?",
        "awk" | "gawk" | "mawk" => "-f|--file= -F= -v= -i|--include=",
        "jq" => "-f|--from-file= --arg= --argjson=",
        "yq" => "-i|--inplace|--in-place -o= -p=",
        "head" | "tail" => "-n|--lines= -c|--bytes=",
        "cut" => "-d= -f= -c= -b=",
        "sort" => "-o|--output= -k= -t=",
        "diff" => "-r|--recursive -x|--exclude=",
        "patch" => "-i|--input= -p= -d|--directory= --dry-run",
        "tar" => "-f|--file= -C|--directory= --exclude= -x|--extract -t|--list",
        "zip" => "-r -x=",
        "curl" => "-o|--output= -H|--header= -d|--data= -X|--request= -u|--user=",
        "wget" => "-O|--output|--output-document=",
        "read" => "-p= -d= -n= -t= -u= -a=",
        "perl" | "ruby" => "-e|-E= -i? -I= -M= -m= -r=",
        "node" | "bun" => "-e|--eval= -p|--print= -r|--require=",
        "php" => "-r=",
        "beleg" => "-C= --by= --json --repro=",
        _ => "",
    }
}
