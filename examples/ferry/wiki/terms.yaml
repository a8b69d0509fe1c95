terms:
  - term: seat hold
  - term: ticket office
    description: Where clerks sell tickets, and what they do when it is offline.
