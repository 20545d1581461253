package mixed;

public class Postage {
    public int cents(Parcel parcel) {
        return parcel.isHeavy() ? 900 : 400;
    }
}
