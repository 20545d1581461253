package mixed

class Parcel(val grams: Int) {
    fun isHeavy() = grams > 2000
}
