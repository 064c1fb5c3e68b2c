// A small React app with one slow component, Fares, inside two that only wrap it.
import { useLayoutEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { cheapestFare } from './fares.ts';

const STOPS = ['Harbour', 'Market', 'Library', 'Hospital', 'Airport'];

function Stop({ name, minute }) {
    return <li>{name} at {minute} past</li>;
}

function Stops({ day }) {
    return <ol>{STOPS.map((name, i) => <Stop key={name} name={name} minute={(day + 7 * i) % 60} />)}</ol>;
}

function Fares({ day }) {
    return <p id="fare">Day {day}: from {cheapestFare(day)} cents</p>;
}

function Panel({ children }) {
    return <section>{children}</section>;
}

// It sets its state in a layout effect, which React reports as a cascading update.
function Banner({ day }) {
    const [shown, setShown] = useState(day);
    useLayoutEffect(() => setShown(day), [day]);
    return <h1>Timetable of day {shown}</h1>;
}

function App() {
    const [day, setDay] = useState(1);
    return (
        <main>
            <Banner day={day} />
            <button id="next" onClick={() => setDay(day + 1)}>Next day</button>
            <Stops day={day} />
            <Panel><Fares day={day} /></Panel>
        </main>
    );
}

createRoot(document.getElementById('root')).render(<App />);
