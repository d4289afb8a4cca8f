---
- name: Check the inputs
  ansible.builtin.import_tasks: inputs.yml

- name: Install the packages
  ansible.builtin.import_tasks: packages.yml

- name: Install JDKs and build tools
  ansible.builtin.import_tasks: tools.yml

- name: Make the users and give them their rights
  ansible.builtin.import_tasks: users.yml

- name: Permit perf events, or undo that
  ansible.builtin.import_tasks: perf_events.yml

- name: Quiet the machine, or undo that
  ansible.builtin.import_tasks: quiet.yml
  tags: quiet

- name: Run the daemon
  ansible.builtin.import_tasks: daemon.yml
