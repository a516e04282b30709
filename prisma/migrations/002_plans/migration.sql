-- No table changes. Runs may now hold plans, jobs and pauses, which a Muster that knows only format 1 would misread.
SELECT 1;
