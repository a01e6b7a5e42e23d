// input: 1 2
using System;
using System.Collections.Generic;

class Program {
    static void Main() {
        var counts = new Dictionary<string, int>();
        foreach (var word in Console.ReadLine().Split())
            counts[word]++; // FAULT missing-key
        Console.WriteLine(counts.Count);
    }
}
