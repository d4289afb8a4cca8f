---
- name: Reload systemd
  ansible.builtin.systemd:
    daemon_reload: true

- name: Permit perf events now
  ansible.builtin.command: /lib/systemd/systemd-sysctl {{ hotgrid_worker_sysctl_file }}
  changed_when: true

# A worker that does not run yet is started by the role's last tasks.
- name: Restart the worker  # noqa: command-instead-of-module
  ansible.builtin.shell: >-
    ! systemctl is-active --quiet hotgrid-worker || systemctl restart hotgrid-worker
  changed_when: true
