# Makes this folder a project of its own.
compile:
  discover: false
