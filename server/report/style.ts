// The HTML report's stylesheet, in the dashboard's colours.
export const REPORT_STYLE = `
:root { color-scheme: light dark; --page: #fff; --sunken: #f3f4f6; --line: #e5e6ea; --ink: #1a1b20; --muted: #62656f; --good: #14733d; --bad: #bf2730 }
@media (prefers-color-scheme: dark) { :root { --page: #101114; --sunken: #1f2126; --line: #2f323a; --ink: #e8e9ed; --muted: #999daa; --good: #56c784; --bad: #ff8587 } }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.55 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 62rem; margin: auto; padding: 2rem 1rem 4rem }
h1 { font-size: 1.5rem; margin: 0 0 1rem }
h2 { font-size: 1.05rem; margin: 2rem 0 .6rem }
h3, th, dt, .quiet { color: var(--muted); font-size: .8rem; font-weight: 500 }
h3 { margin: .8rem 0 .3rem }
p, ul { margin: .4rem 0 }
ul { padding-left: 1.2rem }
code, pre { font: 12px/1.5 ui-monospace, monospace }
pre { background: var(--sunken); border-radius: 6px; margin: .4rem 0; padding: .6rem .8rem; white-space: pre-wrap }
summary { cursor: pointer; padding: .15rem 0 }
dl { display: grid; grid-template-columns: 6rem 1fr; gap: .2rem 1rem; align-items: baseline }
dd, td dl, dd .words { margin: 0 }
td:first-child { min-width: 2rem }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid var(--line); padding: .35rem 1rem .35rem 0; text-align: left; vertical-align: top; min-width: 5rem }
article { display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 0 2rem; border: 1px solid var(--line); border-radius: 8px; margin: .6rem 0; padding: 0 1rem .8rem }
@media (max-width: 30rem) { th, td { min-width: 3rem; padding-right: .5rem } article { grid-template-columns: 1fr } }
.words { white-space: pre-wrap; margin-bottom: .4rem }
.banner { border: 1px solid var(--line); border-radius: 8px; margin: .6rem 0; padding: .6rem 1rem }
.banner.good, .banner.bad { border-color: currentColor }
.banner ul { color: var(--ink) }
.good { color: var(--good) }
.bad { color: var(--bad) }
.diff span { display: block }
.diff .note { border-left: 3px solid var(--line); font-family: system-ui, sans-serif; padding: .3rem .6rem; white-space: pre-wrap }
.finding { border-left: 3px solid var(--line); margin: .6rem 0; padding-left: .7rem }
.add { background: color-mix(in srgb, var(--good) 14%, transparent) }
.del { background: color-mix(in srgb, var(--bad) 14%, transparent) }
`;
