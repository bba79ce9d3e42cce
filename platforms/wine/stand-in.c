/*
 * Stands in for two programs that Wine 8 lacks: `taskkill /PID n /T /F`, and powershell.exe, which here prints the
 * listing of processes whatever it is asked. STAND_IN makes that listing "empty", "fail", or late by so many ms.
 */
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>
#include <tlhelp32.h>

#define MAX_PROCESSES 4096
#define TICKS_TO_1970 116444736000000000LL

static struct { DWORD pid, parent; long long started; } processes[MAX_PROCESSES];
static int count;

static void list(void) {
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32 entry = { sizeof entry };
  for (BOOL more = Process32First(all, &entry); more && count < MAX_PROCESSES; more = Process32Next(all, &entry)) {
    FILETIME created, unused;
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, entry.th32ProcessID);
    if (!process || !GetProcessTimes(process, &created, &unused, &unused, &unused)) continue;
    long long ticks = (long long)created.dwHighDateTime << 32 | created.dwLowDateTime;
    processes[count].pid = entry.th32ProcessID;
    processes[count].parent = entry.th32ParentProcessID;
    processes[count++].started = (ticks - TICKS_TO_1970) / 10000;
  }
}

static void end_tree(int root) {
  for (int i = 0; i < count; i++)
    if (i != root && processes[i].parent == processes[root].pid && processes[i].started >= processes[root].started)
      end_tree(i);
  TerminateProcess(OpenProcess(PROCESS_TERMINATE, 0, processes[root].pid), 1);
}

static int taskkill(DWORD pid) {
  list();
  for (int i = 0; i < count; i++) {
    if (processes[i].pid != pid) continue;
    end_tree(i);
    return 0;
  }
  return 128;
}

static int powershell(const char *mode) {
  if (!strcmp(mode, "empty")) return 0;
  if (!strcmp(mode, "fail")) return 1;
  Sleep(atoi(mode));
  list();
  for (int i = 0; i < count; i++) printf("%lu %lu %lld\n", processes[i].pid, processes[i].parent, processes[i].started);
  return 0;
}

int main(int argc, char **argv) {
  if (argc > 2 && !strcmp(argv[1], "/PID")) return taskkill(atol(argv[2]));
  const char *mode = getenv("STAND_IN");
  return powershell(mode ? mode : "0");
}
