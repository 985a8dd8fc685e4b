- insert:
    - id: shell-switch
      name: dsh-shell-switch
