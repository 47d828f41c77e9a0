// simcord writes "in 10 minutes" once. This keeps it true by changing only those words, since
// redrawing the message would swallow a click on its buttons.
const UNITS = [["week", 604800], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const DATE_OR_TIME_OF_DAY = /\d{4}|\d:\d/;

function updateCountdowns() {
  const { profile, publication } = window.simcordPreview;
  if (!publication) return;
  // The demo's clock is ahead of the real one by however much time was skipped.
  const ahead = Date.parse(profile.presentationTime) - Date.parse(publication.publishedAt);
  const words = new Intl.RelativeTimeFormat(profile.locale, { numeric: "auto" });
  for (const time of document.querySelectorAll("time.discord-timestamp[datetime]")) {
    if (DATE_OR_TIME_OF_DAY.test(time.textContent)) continue;
    const seconds = (Date.parse(time.dateTime) - Date.now() - ahead) / 1000;
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
    const text = words.format(Math.round(seconds / size), unit);
    time.ariaLive = "off"; // Or a screen reader would read out every second.
    if (time.textContent !== text) time.firstChild.data = text;
  }
}

setInterval(updateCountdowns, 1000);
