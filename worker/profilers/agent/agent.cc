// The JVMTI agent that a measured JVM loads before its profiler. protocol.h has its files.

#include <jvmti.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <system_error>
#include <utility>

#include "worker/host/suspension_watch.h"
#include "worker/profilers/agent/back_off.h"
#include "worker/profilers/agent/facts.h"
#include "worker/profilers/agent/heap_sampling.h"
#include "worker/profilers/agent/hotspot.h"
#include "worker/profilers/agent/properties.h"
#include "worker/profilers/agent/protocol.h"
#include "worker/profilers/agent/thread_times.h"

namespace hotgrid::agent {
namespace {

struct Agent {
  Agent(JavaVM* vm, jvmtiEnv* jvmti, const std::string& path)
      : folder(path), report(path), times(jvmti, report), back_off(vm, path, report), hotspot(vm) {}

  void HideOutputIfAsked() {
    if (access((folder + "/" + kHidesBannerFile).c_str(), F_OK) != 0) return;
    hides_output = hotspot.ExchangeFlag("DisplayVMOutput", false);
  }

  void ShowOutput() {
    if (std::exchange(hides_output, false)) hotspot.ExchangeFlag("DisplayVMOutput", true);
  }

  std::string folder;
  Report report;
  ThreadTimes times;
  BackOff back_off;
  HotSpot hotspot;
  bool samples_heap = false;
  bool hides_output = false;
};

// Never destroyed, since threads go on while the process exits.
Agent* the_agent = nullptr;
SuspensionWatch* the_watch = nullptr;

void Notify(jvmtiEnv* jvmti, jvmtiEventMode mode, jvmtiEvent event) {
  jvmti->SetEventNotificationMode(mode, event, nullptr);
}

void OnVmInit(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*main*/) {
  SetProperties(jni, the_agent->folder);
  the_agent->HideOutputIfAsked();
  the_agent->times.Reset();
  the_agent->back_off.Start();
  for (const jvmtiEvent event :
       {JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END}) {
    Notify(jvmti, JVMTI_ENABLE, event);
  }
}

// The `java` command loads its helper when every profiler has started and the program has not.
void OnClassPrepare(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/, jclass type) {
  char* signature = nullptr;
  if (jvmti->GetClassSignature(type, &signature, nullptr) != JVMTI_ERROR_NONE) return;
  const bool is_launcher = std::string_view(signature) == "Lsun/launcher/LauncherHelper;";
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(signature));
  if (!is_launcher) return;
  Notify(jvmti, JVMTI_DISABLE, JVMTI_EVENT_CLASS_PREPARE);
  the_agent->ShowOutput();
  if (the_agent->samples_heap) UseUpFirstBuffer(jni);
  the_agent->times.Reset();
}

void OnThreadStart(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  the_agent->times.OnThreadStart(jni, thread);
}

void OnThreadEnd(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jthread thread) {
  the_agent->times.OnThreadEnd(thread);
}

void OnVmDeath(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/) {
  the_agent->ShowOutput();
  the_agent->back_off.OnVmDeath();
  the_agent->times.OnVmDeath();
}

jint StartJvmti(JavaVM* vm, const std::string& folder) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  jvmtiCapabilities capabilities{};
  capabilities.can_get_thread_cpu_time = 1;
  if (jvmti->AddCapabilities(&capabilities) != JVMTI_ERROR_NONE) return JNI_ERR;

  the_agent = new Agent(vm, jvmti, folder);
  for (const std::string& bytes : ReadDelimited(folder + "/" + kHeapIntervalFile, '\n')) {
    SetHeapInterval(jvmti, static_cast<jint>(std::strtol(bytes.c_str(), nullptr, 10)));
    the_agent->samples_heap = true;
  }

  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = OnVmInit;
  callbacks.ClassPrepare = OnClassPrepare;
  callbacks.ThreadStart = OnThreadStart;
  callbacks.ThreadEnd = OnThreadEnd;
  callbacks.VMDeath = OnVmDeath;
  jvmti->SetEventCallbacks(&callbacks, sizeof callbacks);
  Notify(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT);
  Notify(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH);
  return JNI_OK;
}

jint Load(JavaVM* vm, const std::string& folder) {
  // A JVM may get the option several times: from each variable, and from a parent JVM.
  if (the_watch != nullptr) return JNI_OK;
  try {
    the_watch = new SuspensionWatch([path = folder + "/" + kSuspendedFile] {
      if (FILE* file = fopen(path.c_str(), "we")) fclose(file);
    });
  } catch (const std::system_error& error) {
    fprintf(stderr, "hotgrid's agent: %s\n", error.what());
    return JNI_ERR;
  }
  WriteFacts(vm, folder);
  const bool is_unprofiled = access((folder + "/" + kUnprofiledFile).c_str(), F_OK) == 0;
  return is_unprofiled ? JNI_OK : StartJvmti(vm, folder);
}

std::string CpuMicroseconds(int whose) {
  rusage usage{};
  getrusage(whose, &usage);
  return std::to_string((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 +
                        usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// By now the profiler has written its file.
void Unload() {
  if (the_watch == nullptr) return;
  // The JVM must not exit before a suspension has been reported.
  delete std::exchange(the_watch, nullptr);
  if (the_agent == nullptr) return;
  the_agent->report.Add("process " + CpuMicroseconds(RUSAGE_SELF));
  the_agent->report.Add("children " + CpuMicroseconds(RUSAGE_CHILDREN));
  the_agent->report.End();
}

}  // namespace
}  // namespace hotgrid::agent

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  return hotgrid::agent::Load(vm, options);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM* /*vm*/) { hotgrid::agent::Unload(); }
