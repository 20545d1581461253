//! What the tests assert: all that a call did, each fact once, and nothing else.

use std::sync::LazyLock;

use crate::generated::{Generated, project};

const ROOM: &str = "package inn; public class Room {
    private final String wing, door;
    public Room(String wing, String door) { this.wing = wing; this.door = door; }
    public String getWing() { return wing; }
    public String getDoor() { return door; } }";
const STAY: &str = "package inn; public class Stay {
    private final String code, guest;
    private Room room;
    public Stay(String code, String guest, Room room) { this.code = code; this.guest = guest; this.room = room; }
    public String getCode() { return code; }
    public String getGuest() { return guest; }
    public Room getRoom() { return room; }
    public void moveTo(Room room) { this.room = room; } }";
const STAYS: &str = "package inn; public interface Stays { Stay findByCode(String code); void save(Stay stay); }";
const PORTER: &str = "package inn; public interface Porter { void sendTo(Room room); void dismiss(); }";
const DESK: &str = "package inn; public class Desk {
    private final Stays stays;
    public Desk(Stays stays) { this.stays = stays; }
    public void move(String code, String wing, String door) {
        Stay stay = stays.findByCode(code);
        stay.moveTo(new Room(wing, door));
        stays.save(stay);
    }
    public static void ring(Porter porter, String wing, String door) { porter.sendTo(new Room(wing, door)); } }";
const CARD: &str = "package inn; public class Card {
    private final String code, guest, wing, door;
    Card(String code, String guest, String wing, String door) {
        this.code = code; this.guest = guest; this.wing = wing; this.door = door; }
    public String getCode() { return code; }
    public String getGuest() { return guest; }
    public String getWing() { return wing; }
    public String getDoor() { return door; }
    public boolean isAnonymous() { return guest == null; }
    public String toString() { return \"Card[code=\" + code + \", guest=\" + guest + \"]\"; } }";
const CARDS: &str = "package inn; import java.util.*; public class Cards {
    public static Card of(Stay stay) {
        return new Card(stay.getCode(), stay.getGuest(), stay.getRoom().getWing(), stay.getRoom().getDoor());
    }
    public static String show(Map<String, Object> model, String wing) {
        model.put(\"room\", new Room(wing, \"12\"));
        return \"rooms/show\";
    }
    public static Room[] suite(String wing) { return new Room[] {new Room(wing, \"1a\")}; } }";
const LOGBOOK: &str = "package inn; public class Logbook {
    private int lines;
    public void note(Room room) { lines += room.getDoor().length(); }
    public static Object token() { return new Object(); } }";
const MINIBAR: &str = "package inn; import java.util.*; public class Minibar {
    private final Map<String, Integer> bottles = new HashMap<>();
    public void stock(String drink, int count) {
        bottles.merge(drink, count, Integer::sum);
    }
    public int countOf(String drink) { return bottles.getOrDefault(drink, 0); } }";
const KEY: &str = "package inn; public class Key {
    public enum State { ISSUED, LOST }
    private State state = State.ISSUED;
    public void report(int days) { if (days > 30) throw new IllegalArgumentException(); state = State.LOST; }
    public State getState() { return state; } }";
const GUESTS: &str = "package inn; import java.util.*; public class Guests {
    private final Set<String> names = new TreeSet<>();
    public void admit(String name) { names.add(name.trim()); }
    public Set<String> getNames() { return Collections.unmodifiableSet(names); }
    public int size() { return names.size(); }
    public boolean isEmpty() { return names.isEmpty(); } }";
const RATE: &str = "package inn; public class Rate implements Comparable<Rate> {
    private final int cents;
    public Rate(int cents) { this.cents = cents; }
    public int compareTo(Rate other) { return cents - other.cents; }
    public boolean equals(Object other) { return other instanceof Rate && ((Rate) other).cents == cents; }
    public int hashCode() { return 31 * cents + 7; } }";
const BED: &str = "package inn; public class Bed {
    private final int number;
    Bed(int number) { this.number = number; }
    public int getWidth() { return 90; }
    public int getLength() { return 200; }
    public int getHeight() { return 45; }
    public int getSprings() { return 637; }
    public int getNumber() { return number; } }";
const BEDS: &str = "package inn; import java.util.*; public class Beds {
    public static List<Bed> twin(int floor) { return Arrays.asList(new Bed(floor * 100 + 11), new Bed(floor * 100 + 12)); } }";
const WISH: &str = "package inn; public interface Wish { String asString(); int asInt(); long asLong(); }";
const FORM: &str = "package inn; public interface Form { Wish getWish(String name); }";
const FORMS: &str = "package inn; import java.util.*; public class Forms {
    public static Form of(int nights) {
        if (nights < 1) throw new IllegalArgumentException(\"Too few nights\");
        return new Filled(Collections.singletonMap(\"nights\", nights));
    } }";
const FILLED: &str = "package inn; import java.util.*; class Filled implements Form {
    private final Map<String, Integer> cells;
    Filled(Map<String, Integer> cells) { this.cells = cells; }
    Map<String, Integer> getCells() { return cells; }
    public Wish getWish(String name) { return new Cell(cells.getOrDefault(name, -7)); } }";
const CELL: &str = "package inn; class Cell implements Wish {
    private final int value;
    Cell(int value) { this.value = value; }
    public String asString() { return String.valueOf(value); }
    public int asInt() { return Math.abs(value); }
    public long asLong() { return Math.abs((long) value); } }";

const BOOKING: &str = "package inn; public class Booking {
    private final Room room; private final int nights;
    public Booking(String wing, int nights) { this(new Room(wing, \"12\"), nights); }
    private Booking(Room room, int nights) { this.room = room; this.nights = nights; }
    public Booking extend(int more) { return new Booking(room, nights + more); }
    public Room getRoom() { return room; }
    public int getNights() { return nights; } }";
const ROOMS: &str = "package inn; public class Rooms {
    public static int roomHashCode(Room room) { return room.getWing().hashCode() * 31 + room.getDoor().hashCode(); } }";

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let sources = [
        ("inn/Room.java", ROOM),
        ("inn/Stay.java", STAY),
        ("inn/Stays.java", STAYS),
        ("inn/Porter.java", PORTER),
        ("inn/Desk.java", DESK),
        ("inn/Card.java", CARD),
        ("inn/Cards.java", CARDS),
        ("inn/Logbook.java", LOGBOOK),
        ("inn/Minibar.java", MINIBAR),
        ("inn/Key.java", KEY),
        ("inn/Guests.java", GUESTS),
        ("inn/Rate.java", RATE),
        ("inn/Bed.java", BED),
        ("inn/Beds.java", BEDS),
        ("inn/Wish.java", WISH),
        ("inn/Form.java", FORM),
        ("inn/Forms.java", FORMS),
        ("inn/Filled.java", FILLED),
        ("inn/Cell.java", CELL),
        ("inn/Booking.java", BOOKING),
        ("inn/Rooms.java", ROOMS),
    ];
    Generated::from(&project(&sources))
});

#[test]
fn a_changed_row_is_asserted_and_so_is_its_saving() {
    check("Desk", ".move(", &["getWing())", "getDoor())", "getSaved())"], &["NotNull", "getGuest", "getRows"]);
}

#[test]
fn a_changed_copy_is_asserted_by_how_it_differs() {
    check("Booking", ".extend(", &["getNights())"], &["getDoor"]);
}

#[test]
fn a_static_hash_code_is_compared_with_that_of_a_twin() {
    assert_eq!(GENERATED.source("Rooms").matches("Rooms.roomHashCode(").count(), 2);
}

#[test]
fn an_object_that_a_fake_was_given_is_asserted() {
    check("Desk", ".ring(", &["getSendToArguments()", "getWing())", "getDoor())"], &["getCalls"]);
}

#[test]
fn a_result_is_asserted_in_full_and_each_fact_once() {
    check("Cards", ".of(", &["getCode())", "getGuest())", "getWing())", "getDoor())"], &["isAnonymous", "toString"]);
}

#[test]
fn an_object_that_is_put_into_a_map_is_read_by_its_class_at_run_time() {
    check("Cards", ".show(", &["\"rooms/show\"", "(Room) model.get(\"room\")", "getWing())"], &[]);
}

#[test]
fn the_objects_in_an_array_are_read() {
    check("Cards", ".suite(", &[".length)", "[0]", "\"1a\""], &[]);
}

#[test]
fn each_element_is_asserted_by_what_tells_it_from_the_others() {
    check("Beds", ".twin(", &[".stream().map(Bed::getNumber)"], &["getSprings", ".size()"]);
}

#[test]
fn a_result_is_read_through_its_interface_by_a_real_key_and_in_one_form() {
    check("Forms", ".getWish(", &["getWish(\"nights\")"], &["Filled", "Too few", "asLong"]);
}

#[test]
fn a_call_with_no_visible_effect_gets_no_test() {
    assert_eq!(GENERATED.sources.get("Logbook"), None);
}

#[test]
fn an_effect_is_looked_up_by_the_key_that_the_call_was_given() {
    check("Minibar", ".stock(", &["minibar.countOf("], &[]);
}

#[test]
fn a_refusal_leaves_the_state_as_it_was() {
    check("Key", "assertThrows(", &["Key.State.ISSUED, key.getState()"], &[]);
}

#[test]
fn content_is_asserted_without_its_size() {
    check("Guests", ".admit(", &["assertEquals(Set.of("], &["size()", "isEmpty()"]);
}

#[test]
fn of_a_comparison_only_the_sign_is_asserted_and_of_a_hash_code_only_that_it_agrees() {
    let source = GENERATED.source("Rate");
    assert!(source.contains(") > 0);") || source.contains(") < 0);"), "{source}");
    let mut lines = source.lines().filter(|line| line.contains(".hashCode())"));
    assert!(lines.all(|line| line.matches(".hashCode()").count() == 2), "{source}");
}

/// Some test of the class has `call` and all of `parts`, and none of `absent`.
#[track_caller]
fn check(class: &str, call: &str, parts: &[&str], absent: &[&str]) {
    let source = GENERATED.source(class);
    let mut tests = source.split("@Test").skip(1).filter(|test| test.contains(call));
    let is_right = |test: &str| parts.iter().all(|it| test.contains(it)) && !absent.iter().any(|it| test.contains(it));
    assert!(tests.any(is_right), "{source}");
}
