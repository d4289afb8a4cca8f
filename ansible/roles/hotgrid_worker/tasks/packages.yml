---
- name: Find the system's package manager
  ansible.builtin.raw: >-
    for manager in apt-get dnf; do command -v $manager >/dev/null && echo $manager && exit; done;
    echo "this system has neither apt-get nor dnf"; exit 1
  register: hotgrid_worker_manager
  check_mode: false
  changed_when: false

- name: Install the system's packages, and Python, which every other task needs
  ansible.builtin.script:
    cmd: install-packages {{ (hotgrid_worker_own_packages + hotgrid_worker_packages) | map('quote') | join(' ') }}
  register: hotgrid_worker_installed
  changed_when: "'hotgrid installed' in hotgrid_worker_installed.stdout"

- name: Copy hotgrid's tarball
  ansible.builtin.copy:
    src: "{{ hotgrid_worker_tarball }}"
    dest: "{{ hotgrid_worker_cache }}/"
    mode: "0644"
    directory_mode: "0755"
  register: hotgrid_worker_copy

# The mark goes with the old files and comes last, so an unpacking that was cut off is done again.
- name: Unpack it into /usr/local
  ansible.builtin.shell:
    cmd: |
      set -e
      rm -rf lib/hotgrid share/hotgrid share/doc/hotgrid
      tar --extract --strip-components=1 --no-same-owner --no-overwrite-dir --file {{ hotgrid_worker_copy.dest | quote }}
      touch lib/hotgrid/unpacked-{{ hotgrid_worker_copy.checksum }}
    chdir: /usr/local
    creates: /usr/local/lib/hotgrid/unpacked-{{ hotgrid_worker_copy.checksum }}
  when: not ansible_check_mode
  notify: Restart the worker
