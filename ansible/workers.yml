---
- name: Turn machines into hotgrid workers
  hosts: hotgrid_workers
  become: true
  gather_facts: false
  # A worker whose files have changed restarts even if a later task fails.
  force_handlers: true
  roles:
    - hotgrid_worker
