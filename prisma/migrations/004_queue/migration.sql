CREATE TABLE "Entry" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "waiting" BOOLEAN NOT NULL,
    "place" INTEGER NOT NULL,
    "issue" TEXT,
    "batch" TEXT,
    "schedule" TEXT,
    "run" TEXT,
    "data" TEXT NOT NULL
);

CREATE TABLE "Schedule" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

CREATE TABLE "Spending" (
    "day" TEXT NOT NULL PRIMARY KEY,
    "cost" REAL NOT NULL
);

ALTER TABLE "Run" ADD COLUMN "issue" TEXT;
ALTER TABLE "Run" ADD COLUMN "settledAt" TEXT;
UPDATE "Run" SET "settledAt" = coalesce("data" ->> '$.landed.at', "data" ->> 'endedAt') WHERE json_valid("data");

CREATE INDEX "Entry_waiting_place_idx" ON "Entry"("waiting", "place");
CREATE INDEX "Entry_issue_idx" ON "Entry"("issue");
CREATE INDEX "Run_issue_idx" ON "Run"("issue");
CREATE INDEX "Run_settledAt_idx" ON "Run"("settledAt");
