---
- name: Check that the tarball and the certificate are at hand
  ansible.builtin.assert:
    that: item.path is abs and item.path is file
    fail_msg: "{{ item.path }} is not the absolute path of a file; {{ item.remedy }}"
    quiet: true
  loop:
    - path: "{{ hotgrid_worker_tarball }}"
      remedy: scripts/package makes the tarball
    - path: "{{ hotgrid_worker_certs }}/{{ inventory_hostname }}/key.pem"
      remedy: run `hotgrid certs {{ hotgrid_worker_certs }} --worker {{ inventory_hostname }}=HOST`
  loop_control:
    label: "{{ item.path }}"

- name: Check that each tool has one source
  ansible.builtin.assert:
    that: >-
      item | sort == ['checksum', 'kind', 'url'] or
      (item | sort == ['conda', 'kind'] and hotgrid_worker_micromamba | length > 0)
    fail_msg: a tool needs either `url` and `checksum`, or `conda` and hotgrid_worker_micromamba
    quiet: true
  loop: "{{ hotgrid_worker_tools }}"

- name: Check that one build tool of a kind is asked for
  ansible.builtin.assert:
    that: hotgrid_worker_tools | selectattr('kind', 'eq', item) | list | length < 2
    fail_msg: only one {{ item }} can be on PATH, but hotgrid_worker_tools has several
    quiet: true
  loop: [gradle, maven]
