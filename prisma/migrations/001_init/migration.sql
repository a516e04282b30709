CREATE TABLE "Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

CREATE TABLE "Item" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" TEXT NOT NULL,
    "list" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    CONSTRAINT "Item_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

CREATE TABLE "Call" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    CONSTRAINT "Call_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

CREATE TABLE "Grant" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "repo" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "uses" INTEGER NOT NULL DEFAULT 0,
    "usedAt" TEXT,
    "data" TEXT NOT NULL
);

CREATE TABLE "Event" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" TEXT NOT NULL,
    "command" TEXT,
    "type" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    CONSTRAINT "Event_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

CREATE UNIQUE INDEX "Item_runId_list_id_key" ON "Item"("runId", "list", "id");
CREATE UNIQUE INDEX "Call_runId_id_key" ON "Call"("runId", "id");
CREATE INDEX "Call_runId_seq_idx" ON "Call"("runId", "seq");
CREATE INDEX "Call_state_idx" ON "Call"("state");
CREATE INDEX "Grant_repo_fingerprint_idx" ON "Grant"("repo", "fingerprint");
CREATE UNIQUE INDEX "Event_command_key" ON "Event"("command");
CREATE INDEX "Event_runId_seq_idx" ON "Event"("runId", "seq");
