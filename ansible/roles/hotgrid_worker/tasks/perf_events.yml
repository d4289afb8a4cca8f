---
- name: Permit perf events at every boot
  ansible.builtin.copy:
    content: |
      # hotgrid's default profiler samples with perf events.
      kernel.perf_event_paranoid = 1
    dest: "{{ hotgrid_worker_sysctl_file }}"
    mode: "0644"
  when: hotgrid_worker_perf_events | bool
  notify: Permit perf events now

- name: Leave perf events to the system from the next boot on
  ansible.builtin.file:
    path: "{{ hotgrid_worker_sysctl_file }}"
    state: absent
  when: not hotgrid_worker_perf_events | bool
