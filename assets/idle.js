// Whether a message may be sent that the user did not ask for: each makes the page run again.

export function isIdle() {
  const app = document.querySelector("[data-testid=stApp]").dataset;
  return app.testScriptState === "notRunning" && app.testConnectionState === "CONNECTED";
}
