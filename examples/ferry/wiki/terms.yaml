terms:
  - term: seat hold
