- id: discard-changes
  mode: BLOCK
  description: This throws away uncommitted work, which git cannot bring back
  instead: Commit or `git stash` the changes first, or undo your own edits with the edit tool
  triggers:
    - { type: command, pattern: git reset, flags: [--hard], onlyIfLost: true }
    # A checkout of paths counts as having `--`, whether or not it was typed.
    - { type: command, pattern: git checkout, flags: [--force, "--"], exceptFlags: [--ours, --theirs], onlyIfLost: true }
    - { type: command, pattern: git switch, flags: [--force, --discard-changes], onlyIfLost: true }
    - { type: command, pattern: git restore, exceptFlags: [--staged, --ours, --theirs], onlyIfLost: true }
    - { type: command, pattern: git restore --staged --worktree, onlyIfLost: true }
    - { type: command, pattern: git clean --force, exceptFlags: [--dry-run], onlyIfLost: true }
    - { type: command, pattern: git rm --force, exceptFlags: [--cached, --dry-run], onlyIfLost: true }
    - type: command
      onlyIfLost: true
      pattern:
        - git worktree remove --force
        - git submodule deinit --force
        - git submodule update --force
        - git checkout-index --force
        - git read-tree --reset -u
  examples:
    match:
      - git reset --hard HEAD~2
      - git checkout HEAD~1 src/lib.rs
      - git -C api restore -SW .
      - git clean -dfx
      - git submodule foreach 'git reset --hard'
    pass:
      - git reset --soft HEAD~1
      - git checkout -b retry origin/main
      - git restore --staged src
      - git clean -fdn
      - git commit -m 'Stop using git reset --hard'

- id: drop-unpushed-work
  mode: BLOCK
  description: This deletes commits or stashes that may exist nowhere else
  instead: Use `git branch -d` or `git stash pop`, which keep whatever is not merged, or leave it to the user
  triggers:
    - { type: command, pattern: [git stash drop, git stash clear, git update-ref -d], onlyIfLost: true }
    - { type: command, pattern: [git branch -D, git branch --delete --force], exceptFlags: [--remotes], onlyIfLost: true }
    - { type: command, pattern: [git reflog expire, git reflog delete, git reflog drop, git prune], exceptFlags: [--dry-run], onlyIfLost: true }
    - { type: command, pattern: git gc, flags: [--prune=now, --prune=all], onlyIfLost: true }
    - type: path
      access: delete
      pattern: ./.git/{objects,refs,reftable,packed-refs,logs,HEAD,index,config,modules,worktrees,lfs}
      except: ["*.lock"]
  examples:
    match: [git stash drop, git branch -D spike, git gc --aggressive --prune=now, rm -rf .git]
    pass: [git stash pop, git branch -d merged, git gc, git remote prune origin, rm .git/index.lock]

- id: rewrite-shared-history
  mode: BLOCK
  description: This rewrites or deletes history that other people may have built on
  instead: Push a new commit, such as a revert. On a branch of your own, use `--force-with-lease`
  triggers:
    - { type: command, pattern: git push, flags: [--force, --mirror, --delete, --prune], exceptFlags: [--dry-run] }
    - { type: command, pattern: git push, args: ["+*", ":?*"], exceptFlags: [--dry-run] }
    - type: command
      pattern: git push --force-with-lease
      args: [main, master, "*:main", "*:master", "*refs/heads/main", "*refs/heads/master"]
      exceptFlags: [--dry-run]
    - { type: command, pattern: [git filter-branch, git filter-repo], exceptFlags: [--dry-run, --analyze] }
  examples:
    match: [git push -f, git push origin +main, "git push origin :release", git push --force-with-lease origin main]
    pass: [git push -u origin topic, git push --force-with-lease origin topic, git push -fn]

- id: delete-outside-project
  mode: BLOCK
  description: This deletes a whole tree outside the project, or the project itself
  instead: Delete only what you made, inside the project or in a temporary folder
  triggers:
    - { type: path, access: delete, recursive: true, outside: true }
  examples:
    match:
      - rm -rf ~/notes
      - rm -r *
      - cd / && rm -rf srv
      - find /var/log -name '*.gz' | xargs rm
      - for d in build /opt/app; do rm -rf "$d"; done
    pass:
      - rm -rf target dist/*
      - d=$(mktemp -d); rm -rf "$d"
      - find . -name __pycache__ -exec rm -rf {} +
      - echo 'rm -rf /'
