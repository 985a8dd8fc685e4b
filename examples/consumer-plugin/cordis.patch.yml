- insert:
    - id: list-shells
      name: dsh-list-shells
